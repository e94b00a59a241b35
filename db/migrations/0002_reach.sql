CREATE TABLE "integration" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"hash" text NOT NULL,
	"secret" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"revoked_at" timestamp with time zone,
	CONSTRAINT "integration_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "invite" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"campaign_id" uuid NOT NULL,
	"hash" text NOT NULL,
	"role" text NOT NULL,
	"seat" text,
	"links_channel" boolean NOT NULL,
	"uses_left" integer NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	CONSTRAINT "invite_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "session" (
	"hash" text NOT NULL,
	"token_hash" text NOT NULL,
	"key" uuid DEFAULT gen_random_uuid() NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	CONSTRAINT "session_hash_token_hash_pk" PRIMARY KEY("hash","token_hash")
);
--> statement-breakpoint
CREATE TABLE "group" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "discord_channel" (
	"channel_id" text PRIMARY KEY NOT NULL,
	"guild_id" text NOT NULL,
	"application_id" text NOT NULL,
	"campaign_id" uuid NOT NULL,
	"outlet_id" uuid NOT NULL,
	"linked_by" text NOT NULL,
	CONSTRAINT "discord_channel_campaign_id_unique" UNIQUE("campaign_id"),
	CONSTRAINT "discord_channel_outlet_id_unique" UNIQUE("outlet_id")
);
--> statement-breakpoint
CREATE TABLE "discord_placeholder" (
	"outlet_id" uuid NOT NULL,
	"turn_key" text COLLATE "C" NOT NULL,
	"turn_id" text NOT NULL,
	"token" text,
	"message_id" text,
	"shown" text,
	"ended" boolean DEFAULT false NOT NULL,
	"ready_at" timestamp with time zone DEFAULT now() NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "discord_placeholder_outlet_id_turn_key_pk" PRIMARY KEY("outlet_id","turn_key")
);
--> statement-breakpoint
CREATE TABLE "discord_start" (
	"campaign_id" uuid PRIMARY KEY NOT NULL,
	"guild_id" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "outlet" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"campaign_id" uuid NOT NULL,
	"kind" text NOT NULL,
	"cursor" bigint NOT NULL,
	"failures" integer DEFAULT 0 NOT NULL,
	"last_error" text,
	"retry_at" timestamp with time zone,
	"look_at" timestamp with time zone,
	"holder" uuid,
	"held_until" timestamp with time zone,
	"disabled_at" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhook" (
	"id" uuid PRIMARY KEY NOT NULL,
	"format" text NOT NULL,
	"origin" text NOT NULL,
	"locked_url" text NOT NULL,
	"locked_secret" text NOT NULL,
	"locked_old_secret" text,
	"old_secret_until" timestamp with time zone,
	"attempts" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhook_delivery" (
	"webhook_id" uuid NOT NULL,
	"slot" integer NOT NULL,
	"attempt" bigint NOT NULL,
	"event_seq" bigint NOT NULL,
	"event_type" text NOT NULL,
	"reason" text NOT NULL,
	"status" integer,
	"error" text,
	"duration_ms" integer NOT NULL,
	"ended_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "webhook_delivery_webhook_id_slot_pk" PRIMARY KEY("webhook_id","slot")
);
--> statement-breakpoint
CREATE TABLE "webhook_redelivery" (
	"webhook_id" uuid NOT NULL,
	"event_seq" bigint NOT NULL,
	CONSTRAINT "webhook_redelivery_webhook_id_event_seq_pk" PRIMARY KEY("webhook_id","event_seq")
);
--> statement-breakpoint
CREATE TABLE "child_receipt" (
	"run_id" text COLLATE "C" NOT NULL,
	"task_id" text COLLATE "C" NOT NULL,
	"index" integer NOT NULL,
	"receipt" text NOT NULL,
	CONSTRAINT "child_receipt_run_id_task_id_index_pk" PRIMARY KEY("run_id","task_id","index")
);
--> statement-breakpoint
CREATE TABLE "run_artifact" (
	"run_id" text COLLATE "C" NOT NULL,
	"digest" text COLLATE "C" NOT NULL,
	"text" text NOT NULL,
	CONSTRAINT "run_artifact_run_id_digest_pk" PRIMARY KEY("run_id","digest")
);
--> statement-breakpoint
CREATE TABLE "run_event" (
	"run_id" text COLLATE "C" NOT NULL,
	"seq" bigint NOT NULL,
	"line" text NOT NULL,
	CONSTRAINT "run_event_run_id_seq_pk" PRIMARY KEY("run_id","seq")
);
--> statement-breakpoint
ALTER TABLE "token" ADD COLUMN "via" text;--> statement-breakpoint
ALTER TABLE "token" ADD COLUMN "outside_id" text;--> statement-breakpoint
ALTER TABLE "campaign" ADD COLUMN "group_id" uuid;--> statement-breakpoint
ALTER TABLE "event" ADD COLUMN "at" timestamp with time zone DEFAULT now() NOT NULL;--> statement-breakpoint
ALTER TABLE "installation" ADD COLUMN "key" text DEFAULT gen_random_uuid()::text || gen_random_uuid()::text NOT NULL;--> statement-breakpoint
ALTER TABLE "team_run" ADD COLUMN "state" text;--> statement-breakpoint
ALTER TABLE "team_run" ADD COLUMN "turn_seq" bigint;--> statement-breakpoint
ALTER TABLE "team_run" ADD COLUMN "fence" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "team_run" ADD COLUMN "wanted_until" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "team_run" ADD COLUMN "journal_seq" bigint DEFAULT -1 NOT NULL;--> statement-breakpoint
ALTER TABLE "team_run" ADD COLUMN "journaled_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "team_run" ADD COLUMN "checkpoint" text;--> statement-breakpoint
ALTER TABLE "team_run" ADD COLUMN "checkpoint_seq" bigint DEFAULT -1 NOT NULL;--> statement-breakpoint
ALTER TABLE "invite" ADD CONSTRAINT "invite_campaign_id_campaign_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaign"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "discord_channel" ADD CONSTRAINT "discord_channel_campaign_id_campaign_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaign"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "discord_channel" ADD CONSTRAINT "discord_channel_outlet_id_outlet_id_fk" FOREIGN KEY ("outlet_id") REFERENCES "public"."outlet"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "discord_placeholder" ADD CONSTRAINT "discord_placeholder_outlet_id_outlet_id_fk" FOREIGN KEY ("outlet_id") REFERENCES "public"."outlet"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "discord_start" ADD CONSTRAINT "discord_start_campaign_id_campaign_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaign"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "outlet" ADD CONSTRAINT "outlet_campaign_id_campaign_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaign"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhook" ADD CONSTRAINT "webhook_id_outlet_id_fk" FOREIGN KEY ("id") REFERENCES "public"."outlet"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhook_delivery" ADD CONSTRAINT "webhook_delivery_webhook_id_webhook_id_fk" FOREIGN KEY ("webhook_id") REFERENCES "public"."webhook"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhook_redelivery" ADD CONSTRAINT "webhook_redelivery_webhook_id_webhook_id_fk" FOREIGN KEY ("webhook_id") REFERENCES "public"."webhook"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "child_receipt" ADD CONSTRAINT "child_receipt_run_id_team_run_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."team_run"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_artifact" ADD CONSTRAINT "run_artifact_run_id_team_run_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."team_run"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_event" ADD CONSTRAINT "run_event_run_id_team_run_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."team_run"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "invite_campaign" ON "invite" USING btree ("campaign_id");--> statement-breakpoint
CREATE INDEX "session_expiry" ON "session" USING btree ("expires_at");--> statement-breakpoint
CREATE INDEX "session_token" ON "session" USING btree ("token_hash");--> statement-breakpoint
CREATE INDEX "discord_placeholder_open" ON "discord_placeholder" USING btree ("outlet_id") WHERE NOT "discord_placeholder"."ended";--> statement-breakpoint
CREATE INDEX "outlet_campaign" ON "outlet" USING btree ("campaign_id");--> statement-breakpoint
ALTER TABLE "campaign" ADD CONSTRAINT "campaign_group_id_group_id_fk" FOREIGN KEY ("group_id") REFERENCES "public"."group"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "token_via" ON "token" USING btree ("via");--> statement-breakpoint
CREATE INDEX "inbox_failed" ON "inbox" USING btree ("accepted_at") WHERE "inbox"."status" = 'FAILED';