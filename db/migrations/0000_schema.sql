CREATE TABLE "seat" (
	"campaign_id" uuid NOT NULL,
	"id" text NOT NULL,
	"name" text,
	"character" text,
	CONSTRAINT "seat_campaign_id_id_pk" PRIMARY KEY("campaign_id","id"),
	CONSTRAINT "seat_campaign_id_character_unique" UNIQUE("campaign_id","character")
);
--> statement-breakpoint
CREATE TABLE "token" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"campaign_id" uuid NOT NULL,
	"hash" text NOT NULL,
	"role" text NOT NULL,
	"name" text,
	"seat" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"revoked_at" timestamp with time zone,
	CONSTRAINT "token_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "blob_chunk" (
	"owner" uuid NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"index" integer NOT NULL,
	"bytes" "bytea" NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "blob_chunk_owner_name_index_pk" PRIMARY KEY("owner","name","index")
);
--> statement-breakpoint
CREATE TABLE "campaign" (
	"id" uuid PRIMARY KEY NOT NULL,
	"title" text NOT NULL,
	"settings" text NOT NULL,
	"settings_version" integer DEFAULT 1 NOT NULL,
	"paused" boolean DEFAULT false NOT NULL,
	"metadata" text NOT NULL,
	"manifest_extras" text NOT NULL,
	"key" text NOT NULL,
	"base" text NOT NULL,
	"snapshot_seal" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "campaign_file" (
	"campaign_id" uuid NOT NULL,
	"key" text COLLATE "C" NOT NULL,
	"path" text NOT NULL,
	"sha256" text NOT NULL,
	"logged_as" text,
	CONSTRAINT "campaign_file_campaign_id_key_pk" PRIMARY KEY("campaign_id","key")
);
--> statement-breakpoint
CREATE TABLE "campaign_head" (
	"campaign_id" uuid PRIMARY KEY NOT NULL,
	"seq" bigint NOT NULL,
	"state_head" text NOT NULL,
	"transaction_hash" text NOT NULL,
	"fence" bigint DEFAULT 0 NOT NULL,
	"event_seq" bigint DEFAULT 0 NOT NULL,
	"settled_seq" bigint DEFAULT 0 NOT NULL,
	"casts" text,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "checkpoint" (
	"campaign_id" uuid NOT NULL,
	"position" bigint NOT NULL,
	"data" text NOT NULL,
	CONSTRAINT "checkpoint_campaign_id_position_pk" PRIMARY KEY("campaign_id","position")
);
--> statement-breakpoint
CREATE TABLE "event" (
	"campaign_id" uuid NOT NULL,
	"seq" bigint NOT NULL,
	"type" text NOT NULL,
	"transaction_seq" bigint NOT NULL,
	"data" text,
	CONSTRAINT "event_campaign_id_seq_pk" PRIMARY KEY("campaign_id","seq")
);
--> statement-breakpoint
CREATE TABLE "installation" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "snapshot_row" (
	"campaign_id" uuid NOT NULL,
	"kind" text COLLATE "C" NOT NULL,
	"key" text COLLATE "C" NOT NULL,
	"sealed" boolean NOT NULL,
	"position" bigint NOT NULL,
	"data" text NOT NULL,
	CONSTRAINT "snapshot_row_campaign_id_position_pk" PRIMARY KEY("campaign_id","position")
);
--> statement-breakpoint
CREATE TABLE "state_row" (
	"campaign_id" uuid NOT NULL,
	"kind" text COLLATE "C" NOT NULL,
	"key" text COLLATE "C" NOT NULL,
	"sealed" boolean NOT NULL,
	"position" bigint NOT NULL,
	"data" text NOT NULL,
	CONSTRAINT "state_row_campaign_id_kind_key_pk" PRIMARY KEY("campaign_id","kind","key")
);
--> statement-breakpoint
CREATE TABLE "story_row" (
	"campaign_id" uuid NOT NULL,
	"kind" text COLLATE "C" NOT NULL,
	"key" text COLLATE "C" NOT NULL,
	"sealed" boolean NOT NULL,
	"position" bigint NOT NULL,
	"data" text NOT NULL,
	CONSTRAINT "story_row_campaign_id_kind_key_pk" PRIMARY KEY("campaign_id","kind","key")
);
--> statement-breakpoint
CREATE TABLE "transaction_log" (
	"campaign_id" uuid NOT NULL,
	"seq" bigint NOT NULL,
	"turn_key" text COLLATE "C" NOT NULL,
	"hash" text NOT NULL,
	"entry" text NOT NULL,
	"committed_at" text NOT NULL,
	"opening" text,
	"reversal" text,
	"holds" text,
	CONSTRAINT "transaction_log_campaign_id_seq_pk" PRIMARY KEY("campaign_id","seq"),
	CONSTRAINT "transaction_log_campaign_id_turn_key_unique" UNIQUE("campaign_id","turn_key")
);
--> statement-breakpoint
CREATE TABLE "passage" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "passage_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"campaign_id" uuid NOT NULL,
	"origin" text COLLATE "C" NOT NULL,
	"source" text NOT NULL,
	"text" text NOT NULL,
	"sealed" boolean NOT NULL,
	"lexemes" text[] NOT NULL
);
--> statement-breakpoint
CREATE TABLE "passage_cursor" (
	"campaign_id" uuid PRIMARY KEY NOT NULL,
	"seq" bigint DEFAULT -1 NOT NULL,
	"snapshot_position" bigint DEFAULT -1 NOT NULL,
	"held" text DEFAULT '[]' NOT NULL
);
--> statement-breakpoint
CREATE TABLE "passage_lexeme" (
	"campaign_id" uuid NOT NULL,
	"sealed" boolean NOT NULL,
	"lexeme" text COLLATE "C" NOT NULL,
	"passage_id" bigint NOT NULL,
	CONSTRAINT "passage_lexeme_campaign_id_sealed_lexeme_passage_id_pk" PRIMARY KEY("campaign_id","sealed","lexeme","passage_id")
);
--> statement-breakpoint
CREATE TABLE "story_blob" (
	"campaign_id" uuid PRIMARY KEY NOT NULL,
	"sha256" text NOT NULL,
	"seq" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "inbox" (
	"campaign_id" uuid NOT NULL,
	"turn_key" text COLLATE "C" NOT NULL,
	"seq" bigint NOT NULL,
	"attempt" bigint NOT NULL,
	"status" text NOT NULL,
	"started" boolean DEFAULT false NOT NULL,
	"docket" text,
	"request" text,
	"reason" text,
	"transaction_seq" bigint,
	"accepted_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "inbox_campaign_id_turn_key_pk" PRIMARY KEY("campaign_id","turn_key")
);
--> statement-breakpoint
CREATE TABLE "inbox_counter" (
	"campaign_id" uuid PRIMARY KEY NOT NULL,
	"last_seq" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "job" (
	"id" uuid PRIMARY KEY NOT NULL,
	"campaign_id" uuid,
	"task" text NOT NULL,
	"starts" integer DEFAULT 0 NOT NULL,
	"result" text,
	"reason" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"finished_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "team_run" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"campaign_id" uuid NOT NULL,
	"name" text NOT NULL,
	"plan_digest" text NOT NULL,
	"request" text,
	"turn_id" text,
	"children" text DEFAULT '[]' NOT NULL,
	"input_tokens" bigint DEFAULT 0 NOT NULL,
	"output_tokens" bigint DEFAULT 0 NOT NULL,
	"cancel_asked" boolean DEFAULT false NOT NULL,
	"pulse_at" timestamp with time zone,
	"kind" text,
	"outcome" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"ended_at" timestamp with time zone
);
--> statement-breakpoint
ALTER TABLE "seat" ADD CONSTRAINT "seat_campaign_id_campaign_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaign"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "token" ADD CONSTRAINT "token_campaign_id_campaign_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaign"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "token" ADD CONSTRAINT "token_campaign_id_seat_seat_campaign_id_id_fk" FOREIGN KEY ("campaign_id","seat") REFERENCES "public"."seat"("campaign_id","id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "campaign_file" ADD CONSTRAINT "campaign_file_campaign_id_campaign_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaign"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "checkpoint" ADD CONSTRAINT "checkpoint_campaign_id_campaign_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaign"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "job" ADD CONSTRAINT "job_campaign_id_campaign_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaign"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "team_run" ADD CONSTRAINT "team_run_campaign_id_campaign_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaign"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "token_campaign" ON "token" USING btree ("campaign_id");--> statement-breakpoint
CREATE INDEX "story_row_order" ON "story_row" USING btree ("campaign_id","sealed","kind","position");--> statement-breakpoint
CREATE INDEX "passage_origin" ON "passage" USING btree ("campaign_id","origin");--> statement-breakpoint
CREATE INDEX "inbox_waiting" ON "inbox" USING btree ("campaign_id","seq") WHERE "inbox"."status" = 'QUEUED';--> statement-breakpoint
CREATE INDEX "inbox_aside" ON "inbox" USING btree ("campaign_id","attempt") WHERE "inbox"."status" IN ('GATHERED', 'PAUSED', 'HELD');--> statement-breakpoint
CREATE INDEX "job_finished" ON "job" USING btree ("finished_at");--> statement-breakpoint
CREATE INDEX "team_run_campaign" ON "team_run" USING btree ("campaign_id","created_at");--> statement-breakpoint
CREATE INDEX "team_run_open" ON "team_run" USING btree ("id") WHERE "team_run"."ended_at" IS NULL;