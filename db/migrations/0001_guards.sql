INSERT INTO installation DEFAULT VALUES;
--> statement-breakpoint
-- Lets one statement check its own conditions and undo itself when one fails.
CREATE FUNCTION still_holds(condition boolean) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  IF condition THEN RETURN true; END IF;
  RAISE EXCEPTION 'the commit was overtaken' USING ERRCODE = 'TK001';
END $$;
--> statement-breakpoint
CREATE FUNCTION refuse_update() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'the transaction log only grows';
END $$;
--> statement-breakpoint
CREATE TRIGGER log_only_grows BEFORE UPDATE ON transaction_log FOR EACH STATEMENT EXECUTE FUNCTION refuse_update();
--> statement-breakpoint
-- Room on the page lets a row that changes every turn be rewritten in place, with no index work.
ALTER TABLE campaign_head SET (fillfactor = 50);
--> statement-breakpoint
ALTER TABLE inbox_counter SET (fillfactor = 50);
--> statement-breakpoint
ALTER TABLE state_row SET (fillfactor = 50);
--> statement-breakpoint
-- Chunks are mostly ZIPs, which do not compress again.
ALTER TABLE blob_chunk ALTER bytes SET STORAGE EXTERNAL;
