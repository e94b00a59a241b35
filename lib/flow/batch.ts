/**
 * Makes one call of many. Whatever arrives while a flush is in flight forms the next one, so a lone caller waits
 * for no timer and a crowd shares round trips. `flush` answers each item, in order. Batches are kept small,
 * since a crowd that moves as one leaves this process idle while the store works, and the store idle in turn.
 */
export function batched<In, Out>(flush: (items: In[]) => Promise<Out[]>, maxSize = 32): (item: In) => Promise<Out> {
  const waiting: { item: In; resolve: (out: Out) => void; reject: (error: unknown) => void }[] = [];
  let flushing = false;

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      const batch = waiting.splice(0, maxSize);
      try {
        const answers = await flush(batch.map(({ item }) => item));
        for (const [index, answer] of answers.entries()) batch[index]?.resolve(answer);
      } catch (error) {
        // Those behind would meet the same outage, each after a timeout of its own.
        for (const { reject } of [...batch, ...waiting.splice(0)]) reject(error);
      }
    }
    flushing = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (flushing) return;
      flushing = true;
      // Lets the rest of this pass of the event loop join in.
      setImmediate(drain);
    });
}
