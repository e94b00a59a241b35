CREATE TABLE "log_size" (
	"campaign_id" uuid PRIMARY KEY NOT NULL,
	"seq" bigint NOT NULL,
	"bytes" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "audit" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"at" timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
	"action" text NOT NULL,
	"role" text NOT NULL,
	"token_id" uuid,
	"group" uuid,
	"campaign" uuid,
	"detail" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "owner" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"group_id" uuid NOT NULL,
	"hash" text NOT NULL,
	"name" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"revoked_at" timestamp with time zone,
	CONSTRAINT "owner_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
ALTER TABLE "campaign" ADD COLUMN "archived_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "group" ADD COLUMN "guild_id" text;--> statement-breakpoint
ALTER TABLE "group" ADD COLUMN "campaigns" bigint;--> statement-breakpoint
ALTER TABLE "group" ADD COLUMN "storage_bytes" bigint;--> statement-breakpoint
ALTER TABLE "group" ADD COLUMN "daily_tokens" bigint;--> statement-breakpoint
ALTER TABLE "group" ADD COLUMN "access_tokens" bigint;--> statement-breakpoint
ALTER TABLE "group" ADD COLUMN "spent_tokens" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "group" ADD COLUMN "spent_on" date;--> statement-breakpoint
ALTER TABLE "group" ADD COLUMN "provider" text;--> statement-breakpoint
ALTER TABLE "job" ADD COLUMN "group_id" uuid;--> statement-breakpoint
ALTER TABLE "owner" ADD CONSTRAINT "owner_group_id_group_id_fk" FOREIGN KEY ("group_id") REFERENCES "public"."group"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "audit_group" ON "audit" USING btree ("group","at");--> statement-breakpoint
CREATE INDEX "audit_campaign" ON "audit" USING btree ("campaign","at");--> statement-breakpoint
CREATE INDEX "audit_at" ON "audit" USING btree ("at");--> statement-breakpoint
CREATE INDEX "owner_group" ON "owner" USING btree ("group_id");--> statement-breakpoint
CREATE INDEX "campaign_group" ON "campaign" USING btree ("group_id","id");--> statement-breakpoint
CREATE INDEX "inbox_ended" ON "inbox" USING btree ("campaign_id") WHERE "inbox"."status" IN ('REJECTED', 'FAILED', 'CANCELLED');--> statement-breakpoint
CREATE INDEX "job_campaign" ON "job" USING btree ("campaign_id");--> statement-breakpoint
CREATE INDEX "team_run_ended" ON "team_run" USING btree ("ended_at");--> statement-breakpoint
ALTER TABLE "group" ADD CONSTRAINT "group_guild_id_unique" UNIQUE("guild_id");