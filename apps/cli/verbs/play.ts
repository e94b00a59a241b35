import { Game } from "../game/game.ts";
import { Screen } from "../game/screen.ts";
import { type PlayOptions, takeSeat } from "../game/seating.ts";

export async function play(options: PlayOptions): Promise<void> {
  const screen = new Screen();
  try {
    const seating = await takeSeat(options, screen);
    if (seating) await new Game(seating, screen).play();
  } finally {
    screen.close();
  }
}
