


SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA drizzle;
CREATE FUNCTION public.refuse_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  RAISE EXCEPTION 'the transaction log only grows';
END $$;
CREATE FUNCTION public.still_holds(condition boolean) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
  IF condition THEN RETURN true; END IF;
  RAISE EXCEPTION 'the commit was overtaken' USING ERRCODE = 'TK001';
END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE drizzle.__drizzle_migrations (
    id integer NOT NULL,
    hash text NOT NULL,
    created_at bigint
);
CREATE SEQUENCE drizzle.__drizzle_migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE drizzle.__drizzle_migrations_id_seq OWNED BY drizzle.__drizzle_migrations.id;
CREATE TABLE public.audit (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    action text NOT NULL,
    role text NOT NULL,
    token_id uuid,
    "group" uuid,
    campaign uuid,
    detail text NOT NULL
);
CREATE TABLE public.blob_chunk (
    owner uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    index integer NOT NULL,
    bytes bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE ONLY public.blob_chunk ALTER COLUMN bytes SET STORAGE EXTERNAL;
CREATE TABLE public.campaign (
    id uuid NOT NULL,
    title text NOT NULL,
    settings text NOT NULL,
    settings_version integer DEFAULT 1 NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    metadata text NOT NULL,
    manifest_extras text NOT NULL,
    key text NOT NULL,
    base text NOT NULL,
    snapshot_seal text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    group_id uuid,
    archived_at timestamp with time zone
);
CREATE TABLE public.campaign_file (
    campaign_id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    path text NOT NULL,
    sha256 text NOT NULL,
    logged_as text
);
CREATE TABLE public.campaign_head (
    campaign_id uuid NOT NULL,
    seq bigint NOT NULL,
    state_head text NOT NULL,
    transaction_hash text NOT NULL,
    fence bigint DEFAULT 0 NOT NULL,
    event_seq bigint DEFAULT 0 NOT NULL,
    settled_seq bigint DEFAULT 0 NOT NULL,
    casts text,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE public.checkpoint (
    campaign_id uuid NOT NULL,
    "position" bigint NOT NULL,
    data text NOT NULL
);
CREATE TABLE public.child_receipt (
    run_id text NOT NULL COLLATE pg_catalog."C",
    task_id text NOT NULL COLLATE pg_catalog."C",
    index integer NOT NULL,
    receipt text NOT NULL
);
CREATE TABLE public.discord_channel (
    channel_id text NOT NULL,
    guild_id text NOT NULL,
    application_id text NOT NULL,
    campaign_id uuid NOT NULL,
    outlet_id uuid NOT NULL,
    linked_by text NOT NULL
);
CREATE TABLE public.discord_placeholder (
    outlet_id uuid NOT NULL,
    turn_key text NOT NULL COLLATE pg_catalog."C",
    turn_id text NOT NULL,
    token text,
    message_id text,
    shown text,
    ended boolean DEFAULT false NOT NULL,
    ready_at timestamp with time zone DEFAULT now() NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.discord_start (
    campaign_id uuid NOT NULL,
    guild_id text NOT NULL
);
CREATE TABLE public.event (
    campaign_id uuid NOT NULL,
    seq bigint NOT NULL,
    type text NOT NULL,
    transaction_seq bigint NOT NULL,
    data text,
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public."group" (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    guild_id text,
    campaigns bigint,
    storage_bytes bigint,
    daily_tokens bigint,
    access_tokens bigint,
    spent_tokens bigint DEFAULT 0 NOT NULL,
    spent_on date,
    provider text
);
CREATE TABLE public.inbox (
    campaign_id uuid NOT NULL,
    turn_key text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    attempt bigint NOT NULL,
    status text NOT NULL,
    started boolean DEFAULT false NOT NULL,
    docket text,
    request text,
    reason text,
    transaction_seq bigint,
    accepted_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.inbox_counter (
    campaign_id uuid NOT NULL,
    last_seq bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE public.installation (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    key text DEFAULT ((gen_random_uuid())::text || (gen_random_uuid())::text) NOT NULL
);
CREATE TABLE public.integration (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    hash text NOT NULL,
    secret text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone
);
CREATE TABLE public.invite (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    campaign_id uuid NOT NULL,
    hash text NOT NULL,
    role text NOT NULL,
    seat text,
    links_channel boolean NOT NULL,
    uses_left integer NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.job (
    id uuid NOT NULL,
    campaign_id uuid,
    task text NOT NULL,
    starts integer DEFAULT 0 NOT NULL,
    result text,
    reason text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finished_at timestamp with time zone,
    group_id uuid
);
CREATE TABLE public.log_size (
    campaign_id uuid NOT NULL,
    seq bigint NOT NULL,
    bytes bigint NOT NULL
);
CREATE TABLE public.outlet (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    campaign_id uuid NOT NULL,
    kind text NOT NULL,
    cursor bigint NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    last_error text,
    retry_at timestamp with time zone,
    look_at timestamp with time zone,
    holder uuid,
    held_until timestamp with time zone,
    disabled_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.owner (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    group_id uuid NOT NULL,
    hash text NOT NULL,
    name text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone
);
CREATE TABLE public.passage (
    id bigint NOT NULL,
    campaign_id uuid NOT NULL,
    origin text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL,
    text text NOT NULL,
    sealed boolean NOT NULL,
    lexemes text[] NOT NULL
);
CREATE TABLE public.passage_cursor (
    campaign_id uuid NOT NULL,
    seq bigint DEFAULT '-1'::integer NOT NULL,
    snapshot_position bigint DEFAULT '-1'::integer NOT NULL,
    held text DEFAULT '[]'::text NOT NULL
);
ALTER TABLE public.passage ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.passage_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.passage_lexeme (
    campaign_id uuid NOT NULL,
    sealed boolean NOT NULL,
    lexeme text NOT NULL COLLATE pg_catalog."C",
    passage_id bigint NOT NULL
);
CREATE TABLE public.run_artifact (
    run_id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL
);
CREATE TABLE public.run_event (
    run_id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    line text NOT NULL
);
CREATE TABLE public.seat (
    campaign_id uuid NOT NULL,
    id text NOT NULL,
    name text,
    "character" text
);
CREATE TABLE public.session (
    hash text NOT NULL,
    token_hash text NOT NULL,
    key uuid DEFAULT gen_random_uuid() NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.snapshot_row (
    campaign_id uuid NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    sealed boolean NOT NULL,
    "position" bigint NOT NULL,
    data text NOT NULL
);
CREATE TABLE public.state_row (
    campaign_id uuid NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    sealed boolean NOT NULL,
    "position" bigint NOT NULL,
    data text NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE public.story_blob (
    campaign_id uuid NOT NULL,
    sha256 text NOT NULL,
    seq bigint NOT NULL
);
CREATE TABLE public.story_row (
    campaign_id uuid NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    sealed boolean NOT NULL,
    "position" bigint NOT NULL,
    data text NOT NULL
);
CREATE TABLE public.team_run (
    id text NOT NULL COLLATE pg_catalog."C",
    campaign_id uuid NOT NULL,
    name text NOT NULL,
    plan_digest text NOT NULL,
    request text,
    turn_id text,
    children text DEFAULT '[]'::text NOT NULL,
    input_tokens bigint DEFAULT 0 NOT NULL,
    output_tokens bigint DEFAULT 0 NOT NULL,
    cancel_asked boolean DEFAULT false NOT NULL,
    pulse_at timestamp with time zone,
    kind text,
    outcome text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    ended_at timestamp with time zone,
    state text,
    turn_seq bigint,
    fence bigint DEFAULT 0 NOT NULL,
    wanted_until timestamp with time zone,
    journal_seq bigint DEFAULT '-1'::integer NOT NULL,
    journaled_at timestamp with time zone,
    checkpoint text,
    checkpoint_seq bigint DEFAULT '-1'::integer NOT NULL
);
CREATE TABLE public.token (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    campaign_id uuid NOT NULL,
    hash text NOT NULL,
    role text NOT NULL,
    name text,
    seat text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone,
    via text,
    outside_id text
);
CREATE TABLE public.transaction_log (
    campaign_id uuid NOT NULL,
    seq bigint NOT NULL,
    turn_key text NOT NULL COLLATE pg_catalog."C",
    hash text NOT NULL,
    entry text NOT NULL,
    committed_at text NOT NULL,
    opening text,
    reversal text,
    holds text
);
CREATE TABLE public.webhook (
    id uuid NOT NULL,
    format text NOT NULL,
    origin text NOT NULL,
    locked_url text NOT NULL,
    locked_secret text NOT NULL,
    locked_old_secret text,
    old_secret_until timestamp with time zone,
    attempts bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.webhook_delivery (
    webhook_id uuid NOT NULL,
    slot integer NOT NULL,
    attempt bigint NOT NULL,
    event_seq bigint NOT NULL,
    event_type text NOT NULL,
    reason text NOT NULL,
    status integer,
    error text,
    duration_ms integer NOT NULL,
    ended_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.webhook_redelivery (
    webhook_id uuid NOT NULL,
    event_seq bigint NOT NULL
);
ALTER TABLE ONLY drizzle.__drizzle_migrations ALTER COLUMN id SET DEFAULT nextval('drizzle.__drizzle_migrations_id_seq'::regclass);
INSERT INTO drizzle.__drizzle_migrations VALUES (1, '14569342b13256791f967502eb195a626f4f9ac3e3fb2035f35098c9d15acadc', 1798910984810);
INSERT INTO drizzle.__drizzle_migrations VALUES (2, '02a5f866296af406ff5f9d19ba11b959ebcd527dc671cb456bd8707a78aafb39', 1798910985195);
INSERT INTO drizzle.__drizzle_migrations VALUES (3, '2d6cc6cd4efea722b3cd64d0500d616a3b7bfa327d0c28c82622aae546a20429', 1799035849211);
INSERT INTO drizzle.__drizzle_migrations VALUES (4, 'c4c8e384647db8af51adcf93a7a9ad943ccd2355f8c4f56313f1415d3f96a6b3', 1799042297827);
INSERT INTO public.audit VALUES ('ecf9ef75-68ea-46bf-ae54-bf07198d7379', '2027-01-04 14:54:31.161367+00', 'group_created', 'operator', NULL, 'ef37d0a3-1c6f-4e69-a3f9-f9462f08ee10', NULL, '{"token_id":"acaf2993-e882-4fab-8949-2d162996e27e"}');
INSERT INTO public.audit VALUES ('bb4ed567-a799-4195-a8d6-ece6f8fc704f', '2027-01-04 14:54:31.31709+00', 'campaign_created', 'owner', 'acaf2993-e882-4fab-8949-2d162996e27e', 'ef37d0a3-1c6f-4e69-a3f9-f9462f08ee10', '31956e92-8ed8-4848-b46b-c00c9be7d157', '{}');
INSERT INTO public.audit VALUES ('ef83ed85-e629-43a6-a6e2-2c3250fda87c', '2027-01-04 14:54:31.406512+00', 'token_issued', 'owner', 'acaf2993-e882-4fab-8949-2d162996e27e', 'ef37d0a3-1c6f-4e69-a3f9-f9462f08ee10', '31956e92-8ed8-4848-b46b-c00c9be7d157', '{"token_id":"24c9f2f4-5e8f-45b5-832a-4aee0c1a8788","role":"player"}');
INSERT INTO public.audit VALUES ('a65475f8-513b-473a-a8d0-9f928f2a8e1b', '2027-01-04 14:54:31.447902+00', 'token_issued', 'owner', 'acaf2993-e882-4fab-8949-2d162996e27e', 'ef37d0a3-1c6f-4e69-a3f9-f9462f08ee10', '31956e92-8ed8-4848-b46b-c00c9be7d157', '{"token_id":"01b333d4-36a4-4be3-a8ca-d91925483ea5","role":"player"}');
INSERT INTO public.audit VALUES ('9fdc726a-bb3f-4a54-b0a7-b6d39fb052dd', '2027-01-04 14:54:34.001886+00', 'provider_set', 'owner', 'acaf2993-e882-4fab-8949-2d162996e27e', 'ef37d0a3-1c6f-4e69-a3f9-f9462f08ee10', NULL, '{"provider":"compatible","origin":"http://127.0.0.1:9"}');
INSERT INTO public.audit VALUES ('7679587d-323b-4674-80ee-2d401dd5a4cc', '2027-01-04 14:54:34.57934+00', 'exported', 'owner', 'acaf2993-e882-4fab-8949-2d162996e27e', 'ef37d0a3-1c6f-4e69-a3f9-f9462f08ee10', '31956e92-8ed8-4848-b46b-c00c9be7d157', '{"export_id":"184c7614-375e-42ca-8755-57c4870ac4c5","audience":"gm"}');
INSERT INTO public.audit VALUES ('56522bd0-a954-4dd7-87d1-00e399abc777', '2027-01-04 14:54:36.610529+00', 'export_downloaded', 'owner', 'acaf2993-e882-4fab-8949-2d162996e27e', 'ef37d0a3-1c6f-4e69-a3f9-f9462f08ee10', '31956e92-8ed8-4848-b46b-c00c9be7d157', '{"export_id":"184c7614-375e-42ca-8755-57c4870ac4c5","audience":"gm"}');
INSERT INTO public.audit VALUES ('e30e501d-d248-4d7c-9a46-484e44378a50', '2027-01-04 14:54:36.711997+00', 'secrets_read', 'owner', 'acaf2993-e882-4fab-8949-2d162996e27e', 'ef37d0a3-1c6f-4e69-a3f9-f9462f08ee10', '31956e92-8ed8-4848-b46b-c00c9be7d157', '{"route":"GET /v1/campaigns/{id}/transactions"}');
INSERT INTO public.blob_chunk VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '0ec7a5ebd7f02014be45767b6cd2712238a7df6915e93398c3dae6c106a1ee5c', 0, '\x232052756e74696d65207072696d65720a', '2027-01-04 14:54:31.240729+00');
INSERT INTO public.blob_chunk VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '9b9cf240d2810992e4c6d08ff2b530f647ae579d5d67a17cbf6fbc1391b06a14', 0, '\x232053746f727920536f204661720a', '2027-01-04 14:54:31.240729+00');
INSERT INTO public.blob_chunk VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'a9bb833130893440dc728d5c9f029e7a12295a1e3952768124f8a2a83a311d98', 0, '\x7b226e6f726d616c697a6174696f6e73223a205b5d7d0a', '2027-01-04 14:54:31.240729+00');
INSERT INTO public.blob_chunk VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'd1b2a2d7fc6435993231107b925a8fb36f769a5333cad4d9fba6e831be1ebd63', 0, '\x43414e4152592d31', '2027-01-04 14:54:31.470362+00');
INSERT INTO public.blob_chunk VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '0efa842a44e61f9765fe15d5c051534e48e0b15d6a35c8642efd73393334b7ec', 0, '\x43414e4152592d322c20696e20612064726166742074686174206973206e65766572207075626c6973686564', '2027-01-04 14:54:31.556593+00');
INSERT INTO public.blob_chunk VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'f6418def44f9855e66d0f2b05e8488bc77f92b51962aad887557b43c34ba7473', 0, '\x5468652072697665722072756e7320656173742e', '2027-01-04 14:54:31.590451+00');
INSERT INTO public.blob_chunk VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '16ca461111cfe53d72c56058841e1f5b8636e294c22da70964f68883efa5fc5b', 0, '\x43414e4152592d33', '2027-01-04 14:54:31.613198+00');
INSERT INTO public.blob_chunk VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '5d8687d3c1ba5bbc927c81d55bcdf7328dae709c64332734bf41f7f6eee34f76', 0, '\x5468652072697665722072756e7320656173742c207468656e20736f7574682e', '2027-01-04 14:54:33.902656+00');
INSERT INTO public.campaign VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"The weir"', '{"absent":[],"adjudicator":null,"daily_token_cap":2000000,"initiative":[],"lines":[],"pinned":[],"round_seconds":120,"rounds":false,"strategy":"quick","veils":[]}', 1, false, '{"campaign_id":"31956e92-8ed8-4848-b46b-c00c9be7d157","campaign_schema_version":"1.1","compatible_engine":"AI-DM Engine >=4.0.1","created_at":"2027-01-04T14:54:31+00:00","engine_contract_version":"1.1","genesis_hash":"c7016beed4bc813d6c4d57e86a372aab125b3029c8a6b3e2a404c2ed430f9d96","genesis_id":"genesis:31956e92-8ed8-4848-b46b-c00c9be7d157","production":true}', '{}', '85f0b5f94ea0d8c1f2af496a744fa8b2c1a2947de0d15182db070486987e9e2b', '{"sealed_from":0}', NULL, '2027-01-04 14:54:31.240729+00', 'ef37d0a3-1c6f-4e69-a3f9-f9462f08ee10', NULL);
INSERT INTO public.campaign_file VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"AI_DM_RUNTIME_PRIMER.md"', '"AI_DM_RUNTIME_PRIMER.md"', '0ec7a5ebd7f02014be45767b6cd2712238a7df6915e93398c3dae6c106a1ee5c', NULL);
INSERT INTO public.campaign_file VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"STORY_SO_FAR.md"', '"STORY_SO_FAR.md"', '9b9cf240d2810992e4c6d08ff2b530f647ae579d5d67a17cbf6fbc1391b06a14', NULL);
INSERT INTO public.campaign_file VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"migrations/NORMALIZATION_REGISTER.json"', '"migrations/NORMALIZATION_REGISTER.json"', 'a9bb833130893440dc728d5c9f029e7a12295a1e3952768124f8a2a83a311d98', NULL);
INSERT INTO public.campaign_head VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 14, 'state:473f32cb695a8a5b44263171f3310f0fe92aa73b0c73d1b535d30a523ba88a54', '6e7c20a542ad9d9aee6373003091759be3001680e2e828932424c756f8b1fe4d', 1, 15, 14, NULL, '2027-01-04 14:54:33.970303+00');
INSERT INTO public.checkpoint VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 8, '{"checkpoint_id":"checkpoint:a2ad396f4315c678:a5923f9ecf7f","checkpoint_kind":"EXPLICIT_SAVE","created_at":"2027-01-04T14:54:33+00:00","created_at_campaign_time":"{\"axis\":\"campaign\",\"elapsed_minutes\":20}","state_head_id":"state:a2ad396f4315c678abb586c5c59dccfe1de2e16e0e925c0a73d8fba463514cb7","transaction_hash":"b138b86200afdfe3a34be32c6f3ecc4e489c8f90ea1d08e6b4a9d831b8838f2c"}');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 1, 'turn_committed', 1, NULL, '2027-01-04 14:54:31.532842+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 2, 'turn_committed', 2, NULL, '2027-01-04 14:54:31.569698+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 3, 'turn_committed', 3, NULL, '2027-01-04 14:54:31.597606+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 4, 'turn_committed', 4, NULL, '2027-01-04 14:54:31.62246+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 5, 'turn_committed', 5, NULL, '2027-01-04 14:54:31.662531+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 6, 'turn_committed', 6, NULL, '2027-01-04 14:54:31.698933+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 7, 'turn_committed', 7, NULL, '2027-01-04 14:54:33.723918+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 8, 'checkpoint_saved', 7, '{"checkpoint_id":"checkpoint:a2ad396f4315c678:a5923f9ecf7f","checkpoint_kind":"EXPLICIT_SAVE","created_at":"2027-01-04T14:54:33+00:00","created_at_campaign_time":"{\"axis\":\"campaign\",\"elapsed_minutes\":20}","state_head_id":"state:a2ad396f4315c678abb586c5c59dccfe1de2e16e0e925c0a73d8fba463514cb7","transaction_hash":"b138b86200afdfe3a34be32c6f3ecc4e489c8f90ea1d08e6b4a9d831b8838f2c"}', '2027-01-04 14:54:33.74634+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 9, 'turn_committed', 8, NULL, '2027-01-04 14:54:33.765202+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 10, 'turn_committed', 9, NULL, '2027-01-04 14:54:33.789642+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 11, 'turn_committed', 10, NULL, '2027-01-04 14:54:33.846998+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 12, 'turn_committed', 11, NULL, '2027-01-04 14:54:33.881721+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 13, 'turn_committed', 12, NULL, '2027-01-04 14:54:33.916831+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 14, 'turn_committed', 13, NULL, '2027-01-04 14:54:33.946654+00');
INSERT INTO public.event VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 15, 'turn_committed', 14, NULL, '2027-01-04 14:54:33.970303+00');
INSERT INTO public."group" VALUES ('ef37d0a3-1c6f-4e69-a3f9-f9462f08ee10', '"Thursday club"', NULL, 7, 1000000000, NULL, 1000, 0, NULL, '{"provider":"compatible","model":"theirs","origin":"http://127.0.0.1:9","locked":"29e95422.XNUrcL5qr6gyRocO0yIFlRey__BnngMY5yxkU98Pl13aNvZYtH34eWaQbdKi24XSI6_xPJtTK5c1Y2DCfjnrsjrfRkEdmIjjFsrg95E"}');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"GENESIS"', 0, 0, 'COMMITTED', false, NULL, NULL, NULL, 0, '2027-01-04 14:54:31.240729+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"c4eeb44d-5e01-4d18-82a2-0ac2da4ee4d4"', 1, 1, 'COMMITTED', false, NULL, NULL, NULL, 1, '2027-01-04 14:54:31.489665+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"33e8a33e-e0da-4ddd-9c43-ac7c48310685"', 2, 2, 'COMMITTED', false, NULL, NULL, NULL, 2, '2027-01-04 14:54:31.563254+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"e66124c3-b70c-45c7-8728-32aad986f2da"', 3, 3, 'COMMITTED', false, NULL, NULL, NULL, 3, '2027-01-04 14:54:31.591921+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"aec808c8-4edd-40fb-85d9-bff0cb66ab72"', 4, 4, 'COMMITTED', false, NULL, NULL, NULL, 4, '2027-01-04 14:54:31.619306+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"hide"', 5, 5, 'COMMITTED', false, NULL, NULL, NULL, 5, '2027-01-04 14:54:31.646047+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"tick"', 6, 6, 'COMMITTED', false, NULL, NULL, NULL, 6, '2027-01-04 14:54:31.681849+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"buy"', 7, 7, 'COMMITTED', false, NULL, NULL, NULL, 7, '2027-01-04 14:54:31.734175+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"20a3a27b-530c-4c0c-b51e-50dec1e83a90"', 8, 8, 'COMMITTED', false, NULL, NULL, NULL, 8, '2027-01-04 14:54:33.759551+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"slip"', 9, 9, 'COMMITTED', false, NULL, NULL, NULL, 9, '2027-01-04 14:54:33.777878+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"undo"', 10, 10, 'COMMITTED', false, NULL, NULL, NULL, 10, '2027-01-04 14:54:33.805022+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"show"', 11, 11, 'COMMITTED', false, NULL, NULL, NULL, 11, '2027-01-04 14:54:33.87044+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"8f2ee4ca-3bbf-42f1-ad89-d02b751b4ee3"', 12, 12, 'COMMITTED', false, NULL, NULL, NULL, 12, '2027-01-04 14:54:33.905186+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"mend"', 13, 13, 'COMMITTED', false, NULL, NULL, NULL, 13, '2027-01-04 14:54:33.932443+00');
INSERT INTO public.inbox VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"e0082d4d-aefe-4f8b-95f4-1db10c8ca275"', 14, 14, 'COMMITTED', false, NULL, NULL, NULL, 14, '2027-01-04 14:54:33.9592+00');
INSERT INTO public.inbox_counter VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 14);
INSERT INTO public.installation VALUES ('e540e3f1-245a-41e8-a6f9-9b1de526f1c4', '83bfd00c-1e82-4c74-a01b-2eab2325081978ea47e5-033d-444e-bb61-cbb4a61a397a');
INSERT INTO public.log_size VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 14, 22105);
INSERT INTO public.owner VALUES ('acaf2993-e882-4fab-8949-2d162996e27e', 'ef37d0a3-1c6f-4e69-a3f9-f9462f08ee10', 'a942bb5a0c41e79de060a123d06ead3592c34e5bd40d1ff0720197877545e306', NULL, '2027-01-04 14:54:31.148422+00', NULL);
INSERT INTO public.seat VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"seat-e87d8aac9163"', NULL, '"ila"');
INSERT INTO public.seat VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', '"seat-c849512b1f34"', NULL, '"bram"');
INSERT INTO public.session VALUES ('link:0afdf83ad247898c903c2ac53d9acb1a0bdc6b84c39740f55ccdccad9594530a', '534125de141542e27a3668e21ce0ad7a4820c1a76d97a5d098b1c7df6eca3f1d', '2636d89a-ee9a-42da-8ef4-bd9d9434b700', '2027-01-04 15:54:31.095726+00');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'record', '"ila"', false, 4294967297, '{"body":{"name":"Ila","provenance":"EXACT","type":"character"},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"ila","kind":"record","position":4294967297,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"ila/attribute/hp"', false, 4294967298, '{"body":{"name":"hp","provenance":"EXACT","record":"ila","section":"attribute","value":37},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"ila/attribute/hp","kind":"value","position":4294967298,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"ila/item/bread"', false, 4294967299, '{"body":{"name":"bread","provenance":"EXACT","record":"ila","section":"item","value":4},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"ila/item/bread","kind":"value","position":4294967299,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"ila/item/chalk"', false, 4294967300, '{"body":{"name":"chalk","provenance":"EXACT","record":"ila","section":"item","value":2},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"ila/item/chalk","kind":"value","position":4294967300,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"ila/item/flint"', false, 4294967301, '{"body":{"name":"flint","provenance":"EXACT","record":"ila","section":"item","value":1},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"ila/item/flint","kind":"value","position":4294967301,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"ila/item/rope"', false, 4294967302, '{"body":{"name":"rope","provenance":"EXACT","record":"ila","section":"item","value":1},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"ila/item/rope","kind":"value","position":4294967302,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"ila/item/torch"', false, 4294967303, '{"body":{"name":"torch","provenance":"EXACT","record":"ila","section":"item","value":3},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"ila/item/torch","kind":"value","position":4294967303,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'record', '"bram"', false, 4294967304, '{"body":{"name":"Bram","provenance":"EXACT","type":"character"},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"bram","kind":"record","position":4294967304,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"bram/attribute/hp"', false, 4294967305, '{"body":{"name":"hp","provenance":"EXACT","record":"bram","section":"attribute","value":20},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"bram/attribute/hp","kind":"value","position":4294967305,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'record', '"guard"', false, 4294967306, '{"body":{"name":"Guard","provenance":"EXACT","type":"npc"},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"guard","kind":"record","position":4294967306,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"guard/attribute/location"', false, 4294967307, '{"body":{"name":"location","provenance":"EXACT","record":"guard","section":"attribute","value":"Gatehouse"},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"guard/attribute/location","kind":"value","position":4294967307,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'status', '"status"', false, 4294967296, '{"body":{"campaign_time":{"axis":"dream","elapsed_minutes":0},"condition":{},"location":"Camp","notes":[],"phase":"Narrative","provenance":"EXACT","resources":{"coin":120}},"head":"state:16b279c36c613ca8d8ebff3656f475e6ab1340bf6e0909b2e29694f0931886e1","id":"status","kind":"status","position":4294967296,"sealed":false,"seq":11}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'record', '"chest"', false, 4294967308, '{"body":{"name":"Chest","provenance":"EXACT","type":"item"},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"chest","kind":"record","position":4294967308,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'file', '"migrations/NORMALIZATION_REGISTER.json"', true, 4295491585, '{"body":{"sha256":"a9bb833130893440dc728d5c9f029e7a12295a1e3952768124f8a2a83a311d98"},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"migrations/NORMALIZATION_REGISTER.json","kind":"file","position":4295491585,"seal":{"older":[],"salt":"00ce72184a60cd99f99f43fb13a80fd7578498bf0a06877e3ca0bc03af8c3309","seq":0,"terms":[]},"sealed":true,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'secret', '"CANARY-genesis"', true, 4295491586, '{"body":{"payload":"CANARY-0","scope":"world"},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"CANARY-genesis","kind":"secret","position":4295491586,"seal":{"older":[],"salt":"b004fe009285e41b9cd85327499299fa64608e4d5ba5cd31d5f1416a278b20d4","seq":0,"terms":[]},"sealed":true,"seq":0}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'file', '"books/CANARY-notes.md"', true, 4296540160, '{"body":{"sha256":"d1b2a2d7fc6435993231107b925a8fb36f769a5333cad4d9fba6e831be1ebd63"},"head":"state:9a5a10fbbdffb7410f86e75d257cfcf8730b083a7a6e4d92e0babeff27d1cbb5","id":"books/CANARY-notes.md","kind":"file","position":4296540160,"seal":{"older":[],"salt":"d96309714c81f631da74a2359b47e5882f5d977cfc2e1f2f550b7e6766cf83fc","seq":1,"terms":[]},"sealed":true,"seq":1}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'file', '"books/atlas.md"', false, 4306501634, '{"body":{"sha256":"5d8687d3c1ba5bbc927c81d55bcdf7328dae709c64332734bf41f7f6eee34f76"},"head":"state:6417b78e286ba7f0101c8c6c88cc5e85dda26368a4916c017fbe1ef7b656654f","id":"books/atlas.md","kind":"file","position":4306501634,"sealed":false,"seq":12}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'file', '"AI_DM_RUNTIME_PRIMER.md"', true, 4295491584, '{"body":{"sha256":"16ca461111cfe53d72c56058841e1f5b8636e294c22da70964f68883efa5fc5b"},"head":"state:ef85f3c6f644852e41519b309e12b76bc9caacbf8bed9b3de00e45597af9aea7","id":"AI_DM_RUNTIME_PRIMER.md","kind":"file","position":4295491584,"seal":{"older":[],"salt":"2d2f67fd7ad402ceb8ce715201295dcf83e6dcf1403845fbe81f1b79330db294","seq":4,"terms":[]},"sealed":true,"seq":4}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"chest/item/gem"', false, 4294967309, '{"body":{"name":"gem","provenance":"EXACT","record":"chest","section":"item","value":97},"head":"state:967b5eb08621a9794940c0afe97b841a4b02039daf7a852409a88de98b668f33","id":"chest/item/gem","kind":"value","position":4294967309,"sealed":false,"seq":6}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'dice', '"dice"', false, 4294967312, '{"body":{"commitment":"97dd5d5be68f2ee1d33cb773ce539311838c0adf1671bdcc68044c4260c07839","next":2,"since":14},"head":"state:473f32cb695a8a5b44263171f3310f0fe92aa73b0c73d1b535d30a523ba88a54","id":"dice","kind":"dice","position":4294967312,"sealed":false,"seq":14}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'secret', '"told"', false, 4306501632, '{"body":{"payload":"The ford is passable at dusk.","scope":"world"},"head":"state:16b279c36c613ca8d8ebff3656f475e6ab1340bf6e0909b2e29694f0931886e1","id":"told","kind":"secret","position":4306501632,"sealed":false,"seq":11}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'balance', '"coin"', false, 4294967311, '{"body":{"units":[{"amount":"113","entries":3,"unit":"coin"}]},"head":"state:16b279c36c613ca8d8ebff3656f475e6ab1340bf6e0909b2e29694f0931886e1","id":"coin","kind":"balance","position":4294967311,"sealed":false,"seq":11}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"guard/attribute/CANARY-name"', true, 4300734464, '{"body":{"name":"CANARY-name","provenance":"GENERATED_CANON","record":"guard","section":"attribute","value":"CANARY-5"},"head":"state:e0292445c7c6b6e051a6357efda2702abd5f5b558f3738ba7976ef01da82fb43","id":"guard/attribute/CANARY-name","kind":"value","position":4300734464,"seal":{"older":[],"salt":"ae114e944771b22823979656a3dc64954585fdaa3e7361b528bd3f5519921229","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'record', '"CANARY-npc"', true, 4300734465, '{"body":{"name":"CANARY-npc","provenance":"EXACT","type":"npc"},"head":"state:e0292445c7c6b6e051a6357efda2702abd5f5b558f3738ba7976ef01da82fb43","id":"CANARY-npc","kind":"record","position":4300734465,"seal":{"older":[],"salt":"aa6e057bd9936637da9b5941c79e237af06ecb636a2830eb301d788af3543c9f","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"CANARY-npc/item/CANARY-item"', true, 4300734466, '{"body":{"name":"CANARY-item","provenance":"EXACT","record":"CANARY-npc","section":"item","value":1},"head":"state:e0292445c7c6b6e051a6357efda2702abd5f5b558f3738ba7976ef01da82fb43","id":"CANARY-npc/item/CANARY-item","kind":"value","position":4300734466,"seal":{"older":[],"salt":"6ea91ad04e7aea944fccc014725a9b08ddd1dbbed9832e838860687faf89393d","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"ila/condition/CANARY-curse"', true, 4300734467, '{"body":{"name":"CANARY-curse","provenance":"EXACT","record":"ila","section":"condition","value":true},"head":"state:e0292445c7c6b6e051a6357efda2702abd5f5b558f3738ba7976ef01da82fb43","id":"ila/condition/CANARY-curse","kind":"value","position":4300734467,"seal":{"older":[],"salt":"d2fe1bc51bb902ef47d0cf92b63b4ad23b904e2f4372fa3eb79b5e111c7617ac","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'fact', '"CANARY-fact"', true, 4300734468, '{"body":{"about":[],"common":false,"provenance":"EXACT","text":"CANARY-6"},"head":"state:e0292445c7c6b6e051a6357efda2702abd5f5b558f3738ba7976ef01da82fb43","id":"CANARY-fact","kind":"fact","position":4300734468,"seal":{"older":[],"salt":"38333146bc3b47dc479b4533e9f07fd87823e2f41f7d14f2231c101422c829ae","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"guard/knowledge/CANARY-fact"', true, 4300734469, '{"body":{"name":"CANARY-fact","provenance":"EXACT","record":"guard","section":"knowledge","value":"from the first"},"head":"state:e0292445c7c6b6e051a6357efda2702abd5f5b558f3738ba7976ef01da82fb43","id":"guard/knowledge/CANARY-fact","kind":"value","position":4300734469,"seal":{"older":[],"salt":"df78d5951149317b530e266b12a11fead23be224d1f4af8ccc6d2427aaa8fd19","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"ila/knowledge/CANARY-fact"', true, 4300734470, '{"body":{"name":"CANARY-fact","provenance":"EXACT","record":"ila","section":"knowledge","value":"from the first"},"head":"state:e0292445c7c6b6e051a6357efda2702abd5f5b558f3738ba7976ef01da82fb43","id":"ila/knowledge/CANARY-fact","kind":"value","position":4300734470,"seal":{"older":[],"salt":"24afafe683b7df2fd67ce8790f4c3f9e3bf62459ee9ef48403d24bb9462ac4c6","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'project', '"CANARY-clock"', true, 4300734475, '{"body":{"blockers":[],"created_at_campaign_time":{"axis":"campaign","elapsed_minutes":0},"dependencies":[],"legacy_progress":null,"model_type":"COUNTDOWN_DEADLINE","owner_id":"world","prerequisites":[],"source_authority":"SEALED","state":{"next":"CANARY-11"},"status":"ACTIVE","title":"CANARY-8"},"head":"state:967b5eb08621a9794940c0afe97b841a4b02039daf7a852409a88de98b668f33","id":"CANARY-clock","kind":"project","position":4300734475,"seal":{"older":[],"salt":"02542f5ec55215fe868096fac01b012e54ede3bda6054c18ba8efd4680cf2600","seq":6,"terms":[]},"sealed":true,"seq":6}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'secret', '"for-ila"', true, 4300734477, '{"body":{"payload":"WHISPERED-1","scope":"world"},"head":"state:e0292445c7c6b6e051a6357efda2702abd5f5b558f3738ba7976ef01da82fb43","id":"for-ila","kind":"secret","position":4300734477,"seal":{"older":[],"salt":"37a829b78c1d065fdd4b9b7af0fa5ae0e00ba9052facac5730e2d59937c6712c","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'project', '"raft"', false, 4301258752, '{"body":{"blockers":[],"created_at_campaign_time":{"axis":"campaign","elapsed_minutes":0},"dependencies":[],"legacy_progress":null,"model_type":"COUNTDOWN_DEADLINE","owner_id":"world","prerequisites":[],"source_authority":"GENERATED_CANON","state":{"days":4,"days_left":3},"status":"ACTIVE","title":"Clock"},"head":"state:967b5eb08621a9794940c0afe97b841a4b02039daf7a852409a88de98b668f33","id":"raft","kind":"project","position":4301258752,"sealed":false,"seq":6}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"CANARY-npc/item/gem"', true, 4301783040, '{"body":{"name":"gem","provenance":"EXACT","record":"CANARY-npc","section":"item","value":3},"head":"state:967b5eb08621a9794940c0afe97b841a4b02039daf7a852409a88de98b668f33","id":"CANARY-npc/item/gem","kind":"value","position":4301783040,"seal":{"older":[],"salt":"2c3b8a01633955ad24873f1ef97ea7fa5734dfc72bb3af5c4e913ca7bffca78c","seq":6,"terms":[]},"sealed":true,"seq":6}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'whisper', '"whisper:tick:0"', true, 4301783041, '{"body":{"opened":{"body":{"payload":"WHISPERED-1","scope":"world"},"id":"for-ila","kind":"secret","salt":"37a829b78c1d065fdd4b9b7af0fa5ae0e00ba9052facac5730e2d59937c6712c","sealed_at":5},"seat":"seat-e87d8aac9163"},"head":"state:967b5eb08621a9794940c0afe97b841a4b02039daf7a852409a88de98b668f33","id":"whisper:tick:0","kind":"whisper","position":4301783041,"seal":{"older":[],"salt":"8266b66e33431b4fdc6757986481f31a15e446059be14117949b2331078cc36b","seq":6,"terms":[]},"sealed":true,"seq":6}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"guard/attribute/price"', false, 4302307328, '{"body":{"name":"price","provenance":"GENERATED_CANON","record":"guard","section":"attribute","value":5},"head":"state:a2ad396f4315c678abb586c5c59dccfe1de2e16e0e925c0a73d8fba463514cb7","id":"guard/attribute/price","kind":"value","position":4302307328,"sealed":false,"seq":7}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'fact', '"toll"', false, 4302307329, '{"body":{"about":[],"common":false,"provenance":"EXACT","text":"The toll is five."},"head":"state:a2ad396f4315c678abb586c5c59dccfe1de2e16e0e925c0a73d8fba463514cb7","id":"toll","kind":"fact","position":4302307329,"sealed":false,"seq":7}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"ila/knowledge/toll"', false, 4302307330, '{"body":{"name":"toll","provenance":"EXACT","record":"ila","section":"knowledge","value":"from the first"},"head":"state:a2ad396f4315c678abb586c5c59dccfe1de2e16e0e925c0a73d8fba463514cb7","id":"ila/knowledge/toll","kind":"value","position":4302307330,"sealed":false,"seq":7}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'value', '"guard/knowledge/toll"', false, 4302307331, '{"body":{"name":"toll","provenance":"EXACT","record":"guard","section":"knowledge","value":"from the first"},"head":"state:a2ad396f4315c678abb586c5c59dccfe1de2e16e0e925c0a73d8fba463514cb7","id":"guard/knowledge/toll","kind":"value","position":4302307331,"sealed":false,"seq":7}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'secret', '"CANARY-id"', true, 4300734476, '{"body":{"payload":{"CANARY-key":"CANARY-4"},"scope":"CANARY-scope"},"head":"state:0e17c5296ae54659854f4a3c488483a6c60ec64e9daa0b5c6dbb05c2256bdaa6","id":"CANARY-id","kind":"secret","position":4300734476,"seal":{"older":[["canaryterm",5],["canary4",5]],"salt":"783bc0fd8805625e43a2c7d8a9b01bc22642d9726df3ddb7fa6429426008586f","seq":10,"terms":["CANARY-term"]},"sealed":true,"seq":10}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'balance', '"guard/coin"', false, 4302307336, '{"body":{"units":[{"amount":"5","entries":1,"unit":"coin"}]},"head":"state:a2ad396f4315c678abb586c5c59dccfe1de2e16e0e925c0a73d8fba463514cb7","id":"guard/coin","kind":"balance","position":4302307336,"sealed":false,"seq":7}');
INSERT INTO public.state_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'axis', '"\"campaign\""', false, 4306501635, '{"body":{"elapsed_minutes":20},"head":"state:16b279c36c613ca8d8ebff3656f475e6ab1340bf6e0909b2e29694f0931886e1","id":"\"campaign\"","kind":"axis","position":4306501635,"sealed":false,"seq":11}');
INSERT INTO public.story_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'ledger', '"ledger:GENESIS:0"', false, 4294967310, '{"body":{"account":"coin","amount":120.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"memo":"Earned","provenance":"EXACT","unit":"coin"},"head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","id":"ledger:GENESIS:0","kind":"ledger","position":4294967310,"sealed":false,"seq":0}');
INSERT INTO public.story_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'ledger', '"ledger:hide:sealed:0"', true, 4300734471, '{"body":{"account":"CANARY-account","amount":9.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"memo":"CANARY-7","provenance":"SEALED","unit":"CANARY-account"},"head":"state:e0292445c7c6b6e051a6357efda2702abd5f5b558f3738ba7976ef01da82fb43","id":"ledger:hide:sealed:0","kind":"ledger","position":4300734471,"seal":{"older":[],"salt":"d0ceeb61323165da54746bb169f605f1277ba6f328bc125589c38be6644c4bd2","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.story_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'timeline', '"event:hide:sealed:0"', true, 4300734473, '{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"provenance":"SEALED","summary":"CANARY-9"},"head":"state:e0292445c7c6b6e051a6357efda2702abd5f5b558f3738ba7976ef01da82fb43","id":"event:hide:sealed:0","kind":"timeline","position":4300734473,"seal":{"older":[],"salt":"bedf880b4f1d7e9e89a7498bd76450fa5f8a817ddb828773c315a0632b18df13","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.story_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'ledger', '"ledger:buy:from:0"', false, 4302307332, '{"body":{"account":"coin","amount":-5.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"memo":"Toll","provenance":"EXACT","unit":"coin"},"head":"state:a2ad396f4315c678abb586c5c59dccfe1de2e16e0e925c0a73d8fba463514cb7","id":"ledger:buy:from:0","kind":"ledger","position":4302307332,"sealed":false,"seq":7}');
INSERT INTO public.story_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'ledger', '"ledger:buy:to:0"', false, 4302307333, '{"body":{"account":"guard/coin","amount":5.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"memo":"Toll","provenance":"EXACT","unit":"coin"},"head":"state:a2ad396f4315c678abb586c5c59dccfe1de2e16e0e925c0a73d8fba463514cb7","id":"ledger:buy:to:0","kind":"ledger","position":4302307333,"sealed":false,"seq":7}');
INSERT INTO public.story_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'timeline', '"event:buy:0"', false, 4302307334, '{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"provenance":"EXACT","summary":"Paid the toll."},"head":"state:a2ad396f4315c678abb586c5c59dccfe1de2e16e0e925c0a73d8fba463514cb7","id":"event:buy:0","kind":"timeline","position":4302307334,"sealed":false,"seq":7}');
INSERT INTO public.story_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'ledger', '"theft"', false, 4306501633, '{"body":{"account":"coin","amount":-2.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"memo":"A cutpurse","provenance":"EXACT","unit":"coin"},"head":"state:16b279c36c613ca8d8ebff3656f475e6ab1340bf6e0909b2e29694f0931886e1","id":"theft","kind":"ledger","position":4306501633,"sealed":false,"seq":11}');
INSERT INTO public.story_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'recap', '"recap:buy:0"', false, 4302307335, '{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"provenance":"EXACT","text":"They paid up."},"head":"state:9e6cd4e83bb8aea4dcf13af36f03b9e88dd7e34cb49d5fcc09cf9ee11bcc6558","id":"recap:buy:0","kind":"recap","position":4302307335,"sealed":false,"seq":13}');
INSERT INTO public.story_row VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 'recap', '"recap:hide:sealed:0"', true, 4300734474, '{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"provenance":"SEALED","text":"CANARY-14"},"head":"state:9e6cd4e83bb8aea4dcf13af36f03b9e88dd7e34cb49d5fcc09cf9ee11bcc6558","id":"recap:hide:sealed:0","kind":"recap","position":4300734474,"seal":{"older":[["recaphidesealed0",5]],"salt":"a0897a82cd7e43cb481f37b1192b599c1f2617beaff271592d4d2b42c14ffcbd","seq":13,"terms":[]},"sealed":true,"seq":13}');
INSERT INTO public.token VALUES ('24c9f2f4-5e8f-45b5-832a-4aee0c1a8788', '31956e92-8ed8-4848-b46b-c00c9be7d157', '05cc2af58132752c7a4c403fb5b2b7b01d2fa2a37f6ada1bc60e16c7913187c3', 'player', NULL, '"seat-e87d8aac9163"', '2027-01-04 14:54:31.365549+00', NULL, NULL, NULL);
INSERT INTO public.token VALUES ('01b333d4-36a4-4be3-a8ca-d91925483ea5', '31956e92-8ed8-4848-b46b-c00c9be7d157', '0c982b0720afee238dc8c25e898cfbc9c8ca77c0b4b91ad7ed796845cb6a1681', 'player', NULL, '"seat-c849512b1f34"', '2027-01-04 14:54:31.432763+00', NULL, NULL, NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 0, '"GENESIS"', 'c7016beed4bc813d6c4d57e86a372aab125b3029c8a6b3e2a404c2ed430f9d96', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"GENESIS_ZERO"},"committed":true,"declaration":"GENESIS","domain_delta":{"ledger_append":[{"account":"coin","amount":120,"memo":"Earned","unit":"coin"}],"status_patch":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"condition":{},"location":"Camp","notes":[],"phase":"Narrative","resources":{"coin":120}},"world":[{"attributes":{"hp":37},"id":"ila","inventory":{"bread":4,"chalk":2,"flint":1,"rope":1,"torch":3},"name":"Ila","op":"create","type":"character"},{"attributes":{"hp":20},"id":"bram","name":"Bram","op":"create","type":"character"},{"attributes":{"location":"Gatehouse"},"id":"guard","name":"Guard","op":"create","type":"npc"},{"id":"chest","inventory":{"gem":100},"name":"Chest","op":"create","type":"item"}]},"phase_after":"Narrative","phase_before":"Control","previous_transaction_hash":"0000000000000000000000000000000000000000000000000000000000000000","prior_state_head":"GENESIS_ZERO","resulting_state_head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","source_references":[],"turn_id":"GENESIS","validation_receipt":{"campaign":{"campaign_id":"31956e92-8ed8-4848-b46b-c00c9be7d157","title":"The weir"},"checks":["delta_shape","player_sovereignty","provenance","overdraft","arithmetic","chronology","sealed_leak"],"commitments":{"opening":"f2cb55dcfdfea5b2d314e606d002e79a3a9d209adcb3886ac2c94b3be24723e1","rows":["0c94de2e9612cc6e255415eb4686d6fe60dd7456a853a0389f2c19cf7a39e37b","3300e0c130757cb439694a0f0b76916cf487bfed347f4e4e590837ab87ec5345","7cd86dbe0afd791e339d2f3cb7a3aa3296d53ae35c9c079c388972e3295a9084","f680e298b27483280ef4828f74e1ae134e8f1a153076c654f5483a497d8a4223"]},"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"seed":{"commitment":"a6e4129926ea259259f5c06d449db143a8dae6e71a6973c97a3a2ff798871989"},"status":"PASS"}}', '"2027-01-04T14:54:31+00:00"', '{"delta":{"files":[{"path":"AI_DM_RUNTIME_PRIMER.md","sha256":"0ec7a5ebd7f02014be45767b6cd2712238a7df6915e93398c3dae6c106a1ee5c"},{"path":"migrations/NORMALIZATION_REGISTER.json","sha256":"a9bb833130893440dc728d5c9f029e7a12295a1e3952768124f8a2a83a311d98"}],"seal":[{"payload":"CANARY-0","scope":"world","sealed_id":"CANARY-genesis"},{"payload":"The ford is passable at dusk.","scope":"world","sealed_id":"told"}]},"given":"3dd5a2d21cdedf320eec49dc375008fa672bfeb552aea73938a026fe13fc41ef","salt":"77f7eb10fc6006030ee13b8ec10f4f4bc815b3df19f6fbe7c5279dd6e41c4614"}', '[{"id":"status","kind":"status"},{"id":"ila","kind":"record"},{"id":"ila/attribute/hp","kind":"value"},{"id":"ila/item/bread","kind":"value"},{"id":"ila/item/chalk","kind":"value"},{"id":"ila/item/flint","kind":"value"},{"id":"ila/item/rope","kind":"value"},{"id":"ila/item/torch","kind":"value"},{"id":"bram","kind":"record"},{"id":"bram/attribute/hp","kind":"value"},{"id":"guard","kind":"record"},{"id":"guard/attribute/location","kind":"value"},{"id":"chest","kind":"record"},{"id":"chest/item/gem","kind":"value"},{"id":"ledger:GENESIS:0","kind":"ledger"},{"id":"AI_DM_RUNTIME_PRIMER.md","kind":"file","sealed":true},{"id":"migrations/NORMALIZATION_REGISTER.json","kind":"file","sealed":true},{"id":"CANARY-genesis","kind":"secret","sealed":true},{"id":"told","kind":"secret","sealed":true}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 1, '"c4eeb44d-5e01-4d18-82a2-0ac2da4ee4d4"', 'da4245959c54aede8ebcf93767756e9f960417de6348aaaff8e580726d492805', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"/book","domain_delta":{},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"c7016beed4bc813d6c4d57e86a372aab125b3029c8a6b3e2a404c2ed430f9d96","prior_state_head":"state:cd50cd5886d6ab67ed51e4900e0403846a7554e3974fe4fb124719d6f3deafe6","resulting_state_head":"state:9a5a10fbbdffb7410f86e75d257cfcf8730b083a7a6e4d92e0babeff27d1cbb5","source_references":[],"turn_id":"c4eeb44d-5e01-4d18-82a2-0ac2da4ee4d4","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"commitments":{"opening":"c79c1995dfac87e16d4ca28887c4564e7e77b428c629563da4409ef03d711c4b","rows":["38a60b072462f19337e0977008e608b61317eeaf3474bcee0ba39405bc7920f7"]},"contract":"1.1","engine":"turnkeeper","entered_by":"gm","format":1,"status":"PASS"}}', '"2027-01-04T14:54:31+00:00"', '{"delta":{"files":[{"path":"books/CANARY-notes.md","sha256":"d1b2a2d7fc6435993231107b925a8fb36f769a5333cad4d9fba6e831be1ebd63"}]},"given":"92f5373dc746867d634d789d5bf72494c74808046efdac9b895153e13ecb9c40","salt":"9e586be7d2db3cfce606ea39fb72b4daeb577922b023c1657cae08c6afbfc307"}', '[{"id":"books/CANARY-notes.md","kind":"file","sealed":true}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 2, '"33e8a33e-e0da-4ddd-9c43-ac7c48310685"', 'a7f744fd79d0b737afbb8c3223e0eb0714cb75bb58100b2f8d51c3d9eac278bb', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"/book","domain_delta":{},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"da4245959c54aede8ebcf93767756e9f960417de6348aaaff8e580726d492805","prior_state_head":"state:9a5a10fbbdffb7410f86e75d257cfcf8730b083a7a6e4d92e0babeff27d1cbb5","resulting_state_head":"state:7e31fac5ca9f9376842207c2d57e8fe110c6dcf0767fa0f0bc636fbdab22cca8","source_references":[],"turn_id":"33e8a33e-e0da-4ddd-9c43-ac7c48310685","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"commitments":{"opening":"608f575257ed030cf62c2e5050c15c1513963b892f2bcfb31e91d642033b45b7","rows":["aa94fa8d5f8af171987e9173a710b5765fb1109f50a64c8893bd5d514d8c88aa"]},"contract":"1.1","engine":"turnkeeper","entered_by":"gm","format":1,"status":"PASS"}}', '"2027-01-04T14:54:31+00:00"', '{"delta":{"files":[{"path":"books/atlas.md","sha256":"0efa842a44e61f9765fe15d5c051534e48e0b15d6a35c8642efd73393334b7ec"}]},"given":"83ba2d572a5fae996005eb59a265853ebb8b1df8a3191701f94e61e9145b7014","salt":"54f8e8329f7ac8e9969836b84e9874b5dc2d3824b19c1d38019b096e9b98fb5e"}', '[{"id":"books/atlas.md","kind":"file","sealed":true}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 3, '"e66124c3-b70c-45c7-8728-32aad986f2da"', 'ed0f3908242068e3268e41f996253a8f93ddcb858fd8946ac7c3329904df0f48', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"/book","domain_delta":{},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"a7f744fd79d0b737afbb8c3223e0eb0714cb75bb58100b2f8d51c3d9eac278bb","prior_state_head":"state:7e31fac5ca9f9376842207c2d57e8fe110c6dcf0767fa0f0bc636fbdab22cca8","resulting_state_head":"state:43aad2e7eacbda44e708bbfdd34378387bd956a048e568e26781520b23f0c46e","source_references":[],"turn_id":"e66124c3-b70c-45c7-8728-32aad986f2da","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"commitments":{"opening":"cc2a07ef2771b38534be9e31cc6a192c2c5fbd2c6ff5c349beb8dd6a8898bb08","rows":["359af3c988b9fcfc94d1b59dced37a4a0e73f1393decdcb4a19cb5a5b318a344"]},"contract":"1.1","engine":"turnkeeper","entered_by":"gm","format":1,"status":"PASS"}}', '"2027-01-04T14:54:31+00:00"', '{"delta":{"files":[{"path":"books/atlas.md","sha256":"f6418def44f9855e66d0f2b05e8488bc77f92b51962aad887557b43c34ba7473"}]},"given":"aae2ce649b4698da2d881470ba75eaab038d0a852d940d8291f41125c8ac2458","salt":"25a5805797b67e54330017821fef1d84b8610e344c5a67f0cb579c9098798b72"}', '[{"body":{"sha256":"0efa842a44e61f9765fe15d5c051534e48e0b15d6a35c8642efd73393334b7ec"},"id":"books/atlas.md","kind":"file","older":[],"sealed":true,"terms":[]}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 4, '"aec808c8-4edd-40fb-85d9-bff0cb66ab72"', 'fe8a2208c2f4fa60b2a3326f9d134d3e97de1a035e2aa65335d08b77eaded5c4', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"/primer","domain_delta":{},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"ed0f3908242068e3268e41f996253a8f93ddcb858fd8946ac7c3329904df0f48","prior_state_head":"state:43aad2e7eacbda44e708bbfdd34378387bd956a048e568e26781520b23f0c46e","resulting_state_head":"state:ef85f3c6f644852e41519b309e12b76bc9caacbf8bed9b3de00e45597af9aea7","source_references":[],"turn_id":"aec808c8-4edd-40fb-85d9-bff0cb66ab72","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"commitments":{"opening":"bdbc941e704b1396cac80449f495560a092c44782df4af52a84bdc77f7e2ba82","rows":["3c2312e177709840a9b4e7961b85774f7be2a5d32c1f699c62284e353f36f133"]},"contract":"1.1","engine":"turnkeeper","entered_by":"gm","format":1,"status":"PASS"}}', '"2027-01-04T14:54:31+00:00"', '{"delta":{"files":[{"path":"AI_DM_RUNTIME_PRIMER.md","sha256":"16ca461111cfe53d72c56058841e1f5b8636e294c22da70964f68883efa5fc5b"}]},"given":"974952869c92da1635e3cd3f264b3a5acb8b8c26fa7c1ff9d4c355bcc4e7a778","salt":"a29f44f4845bb5aa04213bbc72f2b378557328fc1cc2abe2c1602fa69cea1789"}', '[{"body":{"sha256":"0ec7a5ebd7f02014be45767b6cd2712238a7df6915e93398c3dae6c106a1ee5c"},"id":"AI_DM_RUNTIME_PRIMER.md","kind":"file","older":[],"sealed":true,"terms":[]}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 5, '"hide"', '065c82f95be699e433adc6732c1bb4ead583a31425c4058255c841630fa25a26', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"I look around.","domain_delta":{},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"fe8a2208c2f4fa60b2a3326f9d134d3e97de1a035e2aa65335d08b77eaded5c4","prior_state_head":"state:ef85f3c6f644852e41519b309e12b76bc9caacbf8bed9b3de00e45597af9aea7","resulting_state_head":"state:e0292445c7c6b6e051a6357efda2702abd5f5b558f3738ba7976ef01da82fb43","source_references":[],"turn_id":"hide","validation_receipt":{"checks":["delta_shape","player_sovereignty","first_establishment","provenance","overdraft","chronology","sealed_leak"],"commitments":{"opening":"5607aa5e5ec22c6bff49035d47b0a87aedc777c297aca5c369dab7e1ec117590","rows":["0d09e265ac6f1e32bb4b9b06e7607f903485367924cd7b0e2e6e95a33287eb75","0eb2b961d743dd70acc2eb9b8ef9d03e279538665519fa4a5276ee4e18875292","4fc66aabc462e977d0a1bc84fa9c12bb6eb62117551d6d25b70dc43aa352e8c8","64a4aea9d2d01f1a587f030b5bec3658ccf3b06ab7de07015652eb408985e552","6bb76667e44f0196b698eba2b3f305b87b5ce871fbe84c2750053330b2ffa19c","74b9d89b1ccb20d37c660018c1adc0bd0038ea426621e7d7100300ccc24feaee","8eeec50ceeebe50d0078770e92c149c053bfeda0b1982fa4931aaf18b319c84f","a40f09c0e3b7e9d08f441411b5ac24b4402e30a7bab16807742246bd6906bbe8","a8226d0fb56e22dc0d2f6057a383b0597c30e40392ccec1bc9322736e949d958","b671d1541cb64e6426f0471c40fb591e5871b30a81480115337dc02a26b98c1f","d0b6cb6ae44cb2ca0c32f9a300b540efb2c782cdf88bd1dd83aa27f727831de5","de709deb89a2fdc4c795dbc49b00411c77f2786740ea0dfb15276f662b0b7b7a","f517c02874a7a268db53c177394dd504e8b3887490ccdbe8821b6a39fd4b30e2","faf2c00eb5e95b61cefd3c6363040121bad757ee48428c2a264ce00ad915b405"]},"contract":"1.1","engine":"turnkeeper","entered_by":"gm","format":1,"status":"PASS"}}', '"2027-01-04T14:54:31+00:00"', '{"delta":{"establish":[{"attribute":"CANARY-name","op":"set","reason":"CANARY-reason","record":"guard","value":"CANARY-5"}],"ledger_append":[{"account":"CANARY-account","amount":9,"memo":"CANARY-7","unit":"CANARY-account"},{"account":"coin","amount":-2,"entry_id":"theft","memo":"A cutpurse","unit":"coin"}],"project_updates":[{"model_type":"COUNTDOWN_DEADLINE","owner_id":"world","progress_id":"CANARY-clock","title":"CANARY-8"}],"recap_append":"CANARY-10","seal":[{"payload":{"CANARY-key":"CANARY-4"},"scope":"CANARY-scope","sealed_id":"CANARY-id","terms":["CANARY-term"]},{"payload":"WHISPERED-1","scope":"world","sealed_id":"for-ila"}],"source_references":["CANARY-source"],"timeline_append":[{"summary":"CANARY-9"}],"world":[{"id":"CANARY-npc","inventory":{"CANARY-item":1},"name":"CANARY-npc","op":"create","type":"npc"},{"condition":"CANARY-curse","op":"set","record":"ila"},{"id":"CANARY-fact","known_by":["guard","ila"],"op":"fact","text":"CANARY-6"}]},"given":"79d26e4741760437a7f0f823f8656f1d67545acbae2fe71938cde23b57285b9b","salt":"8eb5efbaa7db4e9cadf8eaaeec8ddbd633871c3390fdfa63ed451bdfa3c77ed1"}', '[{"id":"guard/attribute/CANARY-name","kind":"value","sealed":true},{"id":"CANARY-npc","kind":"record","sealed":true},{"id":"CANARY-npc/item/CANARY-item","kind":"value","sealed":true},{"id":"ila/condition/CANARY-curse","kind":"value","sealed":true},{"id":"CANARY-fact","kind":"fact","sealed":true},{"id":"guard/knowledge/CANARY-fact","kind":"value","sealed":true},{"id":"ila/knowledge/CANARY-fact","kind":"value","sealed":true},{"id":"ledger:hide:sealed:0","kind":"ledger","sealed":true},{"id":"theft","kind":"ledger","sealed":true},{"id":"event:hide:sealed:0","kind":"timeline","sealed":true},{"id":"recap:hide:sealed:0","kind":"recap","sealed":true},{"id":"CANARY-clock","kind":"project","sealed":true},{"id":"CANARY-id","kind":"secret","sealed":true},{"id":"for-ila","kind":"secret","sealed":true}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 6, '"tick"', '7bd85faa5cc9f205dd450b3140f9c419c6f3539df77586943232618377c4382e', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"I look around.","domain_delta":{"project_updates":[{"model_type":"COUNTDOWN_DEADLINE","owner_id":"world","progress_id":"raft","state":{"days":4,"days_left":3},"title":"Clock"}],"world":[{"by":-3,"item":"gem","op":"adjust","record":"chest"}]},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"065c82f95be699e433adc6732c1bb4ead583a31425c4058255c841630fa25a26","prior_state_head":"state:e0292445c7c6b6e051a6357efda2702abd5f5b558f3738ba7976ef01da82fb43","resulting_state_head":"state:967b5eb08621a9794940c0afe97b841a4b02039daf7a852409a88de98b668f33","source_references":[],"turn_id":"tick","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","overdraft","chronology","sealed_leak"],"commitments":{"opening":"12250fcb86e0273d1df79b0fe6e2454ec045d9197d16d46db425caf559e85c85","rows":["5c75cee260277e321afbf6c11c198422c742610d324acec8e43bbca875c68235","d1d4931864a39324129d69b4a6d2886f1f1b37ef70da9e3cb974da2309b97b8a","e33a55c3fc41938028e76fa16f29f5ccf9114f1cecb78f0f6f5620a5eba397f9"]},"contract":"1.1","engine":"turnkeeper","entered_by":"gm","format":1,"status":"PASS"}}', '"2027-01-04T14:54:31+00:00"', '{"delta":{"project_updates":[{"progress_id":"CANARY-clock","state":{"next":"CANARY-11"}}],"source_references":["secret:CANARY-id"],"whisper":[{"sealed_id":"for-ila","seat":"seat-e87d8aac9163"}],"world":[{"by":3,"item":"gem","op":"adjust","record":"CANARY-npc"}]},"given":"f6beaba4bfd26ada14f85606b189b254ce8a66fdf7259b8898a2bef3334ba4fb","salt":"b8f8d74fc43926a800a21eccf00b0587b570bcaa454874b31585810fa6131c07"}', '[{"body":{"name":"gem","provenance":"EXACT","record":"chest","section":"item","value":100},"id":"chest/item/gem","kind":"value"},{"id":"raft","kind":"project"},{"id":"CANARY-npc/item/gem","kind":"value","sealed":true},{"body":{"blockers":[],"created_at_campaign_time":{"axis":"campaign","elapsed_minutes":0},"dependencies":[],"legacy_progress":null,"model_type":"COUNTDOWN_DEADLINE","owner_id":"world","prerequisites":[],"source_authority":"SEALED","state":{},"status":"ACTIVE","title":"CANARY-8"},"id":"CANARY-clock","kind":"project","older":[],"sealed":true,"terms":[]}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 7, '"buy"', 'b138b86200afdfe3a34be32c6f3ecc4e489c8f90ea1d08e6b4a9d831b8838f2c', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":20},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"I pay the toll.","domain_delta":{"establish":[{"attribute":"price","op":"set","reason":"Ila asks.","record":"guard","value":5}],"ledger_transfers":[{"amount":5,"chosen":"pay the toll","from":"coin","memo":"Toll","to":"guard/coin","unit":"coin"}],"recap_append":"They paid.","rolls":[{"depends_on":["guard/attribute/price"],"dice":"1d20 adv","difficulty":10}],"timeline_append":[{"summary":"Paid the toll."}],"world":[{"id":"toll","known_by":["ila","guard"],"op":"fact","text":"The toll is five."}]},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"7bd85faa5cc9f205dd450b3140f9c419c6f3539df77586943232618377c4382e","prior_state_head":"state:967b5eb08621a9794940c0afe97b841a4b02039daf7a852409a88de98b668f33","resulting_state_head":"state:a2ad396f4315c678abb586c5c59dccfe1de2e16e0e925c0a73d8fba463514cb7","source_references":[],"turn_id":"buy","validation_receipt":{"character":"ila","checks":["delta_shape","player_sovereignty","player_consent","first_establishment","provenance","overdraft","chronology","sealed_leak"],"commitments":{"opening":"ce73599345266c0b37d24879068f841282c84f1a55b9c2fa22177e7b71bf00eb","rows":[]},"contract":"1.1","engine":"turnkeeper","entered_by":"gm","format":1,"narration":"He nods.","rolls":[{"dice":"1d20 adv","difficulty":10,"faces":[[20,14],[20,8]],"first":0,"shown":"2d20kh1 (14, ~8~) = 14","success":true,"total":14}],"ruled_by":"a model","seat":"seat-e87d8aac9163","status":"PASS"}}', '"2027-01-04T14:54:31+00:00"', '{"delta":{"source_references":["CANARY-id"]},"given":"5ef49d0d11f7980de4c06faaff592fd7f539674087d6cdc82b46233ff59475d0","salt":"e0e077fae2716d809011aceeedbeed965bc5b5e40301861860a88a13b64f24a8"}', '[{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"condition":{},"location":"Camp","notes":[],"phase":"Narrative","provenance":"EXACT","resources":{"coin":120}},"id":"status","kind":"status"},{"id":"guard/attribute/price","kind":"value"},{"id":"toll","kind":"fact"},{"id":"ila/knowledge/toll","kind":"value"},{"id":"guard/knowledge/toll","kind":"value"},{"id":"ledger:buy:from:0","kind":"ledger"},{"id":"ledger:buy:to:0","kind":"ledger"},{"id":"event:buy:0","kind":"timeline"},{"id":"recap:buy:0","kind":"recap"}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 8, '"20a3a27b-530c-4c0c-b51e-50dec1e83a90"', '216d9d5d9fac3d4c61d53043461acb422534c7f2fc24cf6d2a2c9d4eb1aa0990', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":20},"campaign_time_before":{"axis":"campaign","elapsed_minutes":20},"committed":true,"declaration":"/roll 2d6","domain_delta":{"rolls":[{"dice":"2d6","faces":[3,4]}]},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"b138b86200afdfe3a34be32c6f3ecc4e489c8f90ea1d08e6b4a9d831b8838f2c","prior_state_head":"state:a2ad396f4315c678abb586c5c59dccfe1de2e16e0e925c0a73d8fba463514cb7","resulting_state_head":"state:0b0c904dda5ed66a6cb6fe9433f3295f4c6fff90443a7e5c4f053a30eaef6929","source_references":[],"turn_id":"20a3a27b-530c-4c0c-b51e-50dec1e83a90","validation_receipt":{"character":"bram","checks":["delta_shape","player_sovereignty","chronology","sealed_leak"],"contract":"1.1","engine":"turnkeeper","entered_by":"player","format":1,"rolls":[{"dice":"2d6","faces":[[6,3],[6,4]],"physical":true,"shown":"2d6 (3, 4) = 7","total":7}],"seat":"seat-c849512b1f34","status":"PASS"}}', '"2027-01-04T14:54:33+00:00"', NULL, '[]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 9, '"slip"', 'aa638b8202860b2d17827256f82c9b93b2f9b34b595cbcd780cec2f23b22629f', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":20},"campaign_time_before":{"axis":"campaign","elapsed_minutes":20},"committed":true,"declaration":"I look around.","domain_delta":{"recap_append":"Wrong."},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"216d9d5d9fac3d4c61d53043461acb422534c7f2fc24cf6d2a2c9d4eb1aa0990","prior_state_head":"state:0b0c904dda5ed66a6cb6fe9433f3295f4c6fff90443a7e5c4f053a30eaef6929","resulting_state_head":"state:1a12ad07f4480f874a6a85c6082bb5ee4e42d70d2888e469a5f85eb149d78f89","source_references":[],"turn_id":"slip","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"commitments":{"opening":"950f1ef4b07dde4aff05f430878157672fd72df8d7274de1845129fc4b9e8adc","rows":["8c2e7960a5610e95e33fc7ec08454eaefbe6b4f2a13af1d9ec81f84c031b3986","aca03c2c510cfe8c50055ae4628477068f2c9296021d0d3b27e5c009c1e52985"]},"contract":"1.1","engine":"turnkeeper","entered_by":"gm","format":1,"status":"PASS"}}', '"2027-01-04T14:54:33+00:00"', '{"delta":{"recap_append":"CANARY-13","seal":[{"payload":"CANARY-12","scope":"world","sealed_id":"CANARY-id"}]},"given":"3cfc311b93229d55a5b96a93450df7753e377979dd48f4c235d01d88d55662e9","salt":"15743de79a3962b2c93652cc9dd28a2604003eb142662bd78149ab119e366be6"}', '[{"id":"recap:slip:0","kind":"recap"},{"id":"recap:slip:sealed:0","kind":"recap","sealed":true},{"body":{"payload":{"CANARY-key":"CANARY-4"},"scope":"CANARY-scope"},"id":"CANARY-id","kind":"secret","older":[["canaryterm",5],["canary4",5]],"sealed":true,"terms":["CANARY-term"]}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 10, '"undo"', 'ee5a1b0c64a4edbc2911d101e2ffd1cd2354c87f4b0891037bf28162e13e2480', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":20},"campaign_time_before":{"axis":"campaign","elapsed_minutes":20},"committed":true,"declaration":"I look around.","domain_delta":{"undo":{"reason":"Wrong table."}},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"aa638b8202860b2d17827256f82c9b93b2f9b34b595cbcd780cec2f23b22629f","prior_state_head":"state:1a12ad07f4480f874a6a85c6082bb5ee4e42d70d2888e469a5f85eb149d78f89","resulting_state_head":"state:0e17c5296ae54659854f4a3c488483a6c60ec64e9daa0b5c6dbb05c2256bdaa6","source_references":[],"turn_id":"undo","validation_receipt":{"checks":["delta_shape","player_sovereignty","sealed_leak"],"commitments":{"opening":"f08b9c7696b584635bb901fd71e4214cd4a4b32a37fae10b2915e2292db53873","rows":["f5542cca004adf6e1607ad32cc40207142c129ae783125e9400128b5b681717f"]},"contract":"1.1","engine":"turnkeeper","entered_by":"gm","format":1,"restored":[{"id":"recap:slip:0","kind":"recap"}],"status":"PASS","undone":["slip"]}}', '"2027-01-04T14:54:33+00:00"', '{"delta":{},"given":"ace32492df8e88c231c6ec57b6ca5f7ab02502a9bc047df9fdae202228ebf6d7","restored":[{"id":"recap:slip:sealed:0","kind":"recap"},{"body":{"payload":{"CANARY-key":"CANARY-4"},"scope":"CANARY-scope"},"id":"CANARY-id","kind":"secret","older":[["canaryterm",5],["canary4",5]],"terms":["CANARY-term"]}],"salt":"0d64e42db5646ee61ac82630e01ec0c2f5f166b9506322773d1b53435b258d85"}', '[{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":20},"provenance":"EXACT","text":"Wrong."},"id":"recap:slip:0","kind":"recap","position":4304404480},{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":20},"provenance":"SEALED","text":"CANARY-13"},"id":"recap:slip:sealed:0","kind":"recap","older":[["recapslipsealed0",9]],"position":4304928768,"sealed":true,"terms":[]},{"body":{"payload":"CANARY-12","scope":"world"},"id":"CANARY-id","kind":"secret","older":[["canaryterm",5],["canary12",9]],"sealed":true,"terms":["CANARY-term"]}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 11, '"show"', 'b2ab8f6801328cedf293a00bd0f31d5f91f61ea966becc29063f652424c9363d', '{"campaign_time_after":{"axis":"dream","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":20},"committed":true,"declaration":"I look around.","domain_delta":{"reveal":["told","theft","books/atlas.md"]},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"ee5a1b0c64a4edbc2911d101e2ffd1cd2354c87f4b0891037bf28162e13e2480","prior_state_head":"state:0e17c5296ae54659854f4a3c488483a6c60ec64e9daa0b5c6dbb05c2256bdaa6","resulting_state_head":"state:16b279c36c613ca8d8ebff3656f475e6ab1340bf6e0909b2e29694f0931886e1","source_references":[],"turn_id":"show","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"contract":"1.1","engine":"turnkeeper","entered_by":"gm","format":1,"opened":[{"body":{"payload":"The ford is passable at dusk.","scope":"world"},"id":"told","kind":"secret","salt":"37a7becfe1d4214e9890d447430c8efe307bdf2ead302c10b5831364d1ecc85b","sealed_at":0},{"body":{"account":"coin","amount":-2.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"memo":"A cutpurse","provenance":"SEALED","unit":"coin"},"id":"theft","kind":"ledger","salt":"cf6e59e4c684a47b8265df131f8c8587573ff1debf00b4813fed5d44d3d05d48","sealed_at":5},{"body":{"sha256":"f6418def44f9855e66d0f2b05e8488bc77f92b51962aad887557b43c34ba7473"},"id":"books/atlas.md","kind":"file","salt":"ce417c85398551ec712e29dc9656a9d575c94632cf37f18f001707a032c18123","sealed_at":3}],"status":"PASS"}}', '"2027-01-04T14:54:33+00:00"', NULL, '[{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":20},"condition":{},"location":"Camp","notes":[],"phase":"Narrative","provenance":"EXACT","resources":{"coin":120}},"id":"status","kind":"status"},{"id":"\"campaign\"","kind":"axis"}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 12, '"8f2ee4ca-3bbf-42f1-ad89-d02b751b4ee3"', '3ce0184e06176bf7cceb8ca1493b7495669d2b4bc2e0943a6bf58f9cc113e875', '{"campaign_time_after":{"axis":"dream","elapsed_minutes":0},"campaign_time_before":{"axis":"dream","elapsed_minutes":0},"committed":true,"declaration":"/book","domain_delta":{"files":[{"path":"books/atlas.md","sha256":"5d8687d3c1ba5bbc927c81d55bcdf7328dae709c64332734bf41f7f6eee34f76"}]},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"b2ab8f6801328cedf293a00bd0f31d5f91f61ea966becc29063f652424c9363d","prior_state_head":"state:16b279c36c613ca8d8ebff3656f475e6ab1340bf6e0909b2e29694f0931886e1","resulting_state_head":"state:6417b78e286ba7f0101c8c6c88cc5e85dda26368a4916c017fbe1ef7b656654f","source_references":[],"turn_id":"8f2ee4ca-3bbf-42f1-ad89-d02b751b4ee3","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"contract":"1.1","engine":"turnkeeper","entered_by":"gm","format":1,"status":"PASS"}}', '"2027-01-04T14:54:33+00:00"', NULL, '[{"body":{"sha256":"f6418def44f9855e66d0f2b05e8488bc77f92b51962aad887557b43c34ba7473"},"id":"books/atlas.md","kind":"file"}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 13, '"mend"', '1e67fe89f3eb7379c81b8985eaf9e0ede2d4774110e1a55db189225cd608a51a', '{"campaign_time_after":{"axis":"dream","elapsed_minutes":0},"campaign_time_before":{"axis":"dream","elapsed_minutes":0},"committed":true,"declaration":"I look around.","domain_delta":{"correction":{"amend":[{"id":"recap:buy:0","kind":"recap","text":"They paid up."}],"reason":"Spelling."}},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"3ce0184e06176bf7cceb8ca1493b7495669d2b4bc2e0943a6bf58f9cc113e875","prior_state_head":"state:6417b78e286ba7f0101c8c6c88cc5e85dda26368a4916c017fbe1ef7b656654f","resulting_state_head":"state:9e6cd4e83bb8aea4dcf13af36f03b9e88dd7e34cb49d5fcc09cf9ee11bcc6558","source_references":[],"turn_id":"mend","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","sealed_leak"],"commitments":{"opening":"ecf33363a20ec1558da909d8fafcf5e2a432475c9285f42f11977cf712f0e853","rows":["e6197a5ac657de1a92d5af65e02bee4a7f12301a60a3a3f2eb4f73eb0b91ba96"]},"contract":"1.1","engine":"turnkeeper","entered_by":"gm","format":1,"status":"PASS"}}', '"2027-01-04T14:54:33+00:00"', '{"delta":{"amend":[{"id":"recap:hide:sealed:0","kind":"recap","text":"CANARY-14"}]},"given":"0bbd5c3d147d80fcf4f508a47a9f77f63206427ac0f5fc8e5733e902246fe01e","salt":"27a9881a8461244440cf29a614193cc1793a9b1c418b76994d14dd7ec791b6c1"}', '[{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"provenance":"EXACT","text":"They paid."},"id":"recap:buy:0","kind":"recap","position":4302307335},{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"provenance":"SEALED","text":"CANARY-10"},"id":"recap:hide:sealed:0","kind":"recap","older":[["recaphidesealed0",5]],"position":4300734474,"sealed":true,"terms":[]}]', NULL);
INSERT INTO public.transaction_log VALUES ('31956e92-8ed8-4848-b46b-c00c9be7d157', 14, '"e0082d4d-aefe-4f8b-95f4-1db10c8ca275"', '6e7c20a542ad9d9aee6373003091759be3001680e2e828932424c756f8b1fe4d', '{"campaign_time_after":{"axis":"dream","elapsed_minutes":0},"campaign_time_before":{"axis":"dream","elapsed_minutes":0},"committed":true,"declaration":"/seed","domain_delta":{"rotate_seed":true},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"1e67fe89f3eb7379c81b8985eaf9e0ede2d4774110e1a55db189225cd608a51a","prior_state_head":"state:9e6cd4e83bb8aea4dcf13af36f03b9e88dd7e34cb49d5fcc09cf9ee11bcc6558","resulting_state_head":"state:473f32cb695a8a5b44263171f3310f0fe92aa73b0c73d1b535d30a523ba88a54","source_references":[],"turn_id":"e0082d4d-aefe-4f8b-95f4-1db10c8ca275","validation_receipt":{"character":"ila","checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"contract":"1.1","engine":"turnkeeper","entered_by":"player","format":1,"seat":"seat-e87d8aac9163","seed":{"commitment":"97dd5d5be68f2ee1d33cb773ce539311838c0adf1671bdcc68044c4260c07839","published":"7037e5c3331e230f7bc972d14207840006c6635f799039f965c0cdaca0fa6ba1"},"status":"PASS"}}', '"2027-01-04T14:54:33+00:00"', NULL, '[]', NULL);
SELECT pg_catalog.setval('drizzle.__drizzle_migrations_id_seq', 4, true);
SELECT pg_catalog.setval('public.passage_id_seq', 1, false);
ALTER TABLE ONLY drizzle.__drizzle_migrations
    ADD CONSTRAINT __drizzle_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.blob_chunk
    ADD CONSTRAINT blob_chunk_owner_name_index_pk PRIMARY KEY (owner, name, index);
ALTER TABLE ONLY public.campaign_file
    ADD CONSTRAINT campaign_file_campaign_id_key_pk PRIMARY KEY (campaign_id, key);
ALTER TABLE ONLY public.campaign_head
    ADD CONSTRAINT campaign_head_pkey PRIMARY KEY (campaign_id);
ALTER TABLE ONLY public.campaign
    ADD CONSTRAINT campaign_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.checkpoint
    ADD CONSTRAINT checkpoint_campaign_id_position_pk PRIMARY KEY (campaign_id, "position");
ALTER TABLE ONLY public.child_receipt
    ADD CONSTRAINT child_receipt_run_id_task_id_index_pk PRIMARY KEY (run_id, task_id, index);
ALTER TABLE ONLY public.discord_channel
    ADD CONSTRAINT discord_channel_campaign_id_unique UNIQUE (campaign_id);
ALTER TABLE ONLY public.discord_channel
    ADD CONSTRAINT discord_channel_outlet_id_unique UNIQUE (outlet_id);
ALTER TABLE ONLY public.discord_channel
    ADD CONSTRAINT discord_channel_pkey PRIMARY KEY (channel_id);
ALTER TABLE ONLY public.discord_placeholder
    ADD CONSTRAINT discord_placeholder_outlet_id_turn_key_pk PRIMARY KEY (outlet_id, turn_key);
ALTER TABLE ONLY public.discord_start
    ADD CONSTRAINT discord_start_pkey PRIMARY KEY (campaign_id);
ALTER TABLE ONLY public.event
    ADD CONSTRAINT event_campaign_id_seq_pk PRIMARY KEY (campaign_id, seq);
ALTER TABLE ONLY public."group"
    ADD CONSTRAINT group_guild_id_unique UNIQUE (guild_id);
ALTER TABLE ONLY public."group"
    ADD CONSTRAINT group_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.inbox
    ADD CONSTRAINT inbox_campaign_id_turn_key_pk PRIMARY KEY (campaign_id, turn_key);
ALTER TABLE ONLY public.inbox_counter
    ADD CONSTRAINT inbox_counter_pkey PRIMARY KEY (campaign_id);
ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.integration
    ADD CONSTRAINT integration_hash_unique UNIQUE (hash);
ALTER TABLE ONLY public.integration
    ADD CONSTRAINT integration_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.invite
    ADD CONSTRAINT invite_hash_unique UNIQUE (hash);
ALTER TABLE ONLY public.invite
    ADD CONSTRAINT invite_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.log_size
    ADD CONSTRAINT log_size_pkey PRIMARY KEY (campaign_id);
ALTER TABLE ONLY public.outlet
    ADD CONSTRAINT outlet_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.owner
    ADD CONSTRAINT owner_hash_unique UNIQUE (hash);
ALTER TABLE ONLY public.owner
    ADD CONSTRAINT owner_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.passage_cursor
    ADD CONSTRAINT passage_cursor_pkey PRIMARY KEY (campaign_id);
ALTER TABLE ONLY public.passage_lexeme
    ADD CONSTRAINT passage_lexeme_campaign_id_sealed_lexeme_passage_id_pk PRIMARY KEY (campaign_id, sealed, lexeme, passage_id);
ALTER TABLE ONLY public.passage
    ADD CONSTRAINT passage_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.run_artifact
    ADD CONSTRAINT run_artifact_run_id_digest_pk PRIMARY KEY (run_id, digest);
ALTER TABLE ONLY public.run_event
    ADD CONSTRAINT run_event_run_id_seq_pk PRIMARY KEY (run_id, seq);
ALTER TABLE ONLY public.seat
    ADD CONSTRAINT seat_campaign_id_character_unique UNIQUE (campaign_id, "character");
ALTER TABLE ONLY public.seat
    ADD CONSTRAINT seat_campaign_id_id_pk PRIMARY KEY (campaign_id, id);
ALTER TABLE ONLY public.session
    ADD CONSTRAINT session_hash_token_hash_pk PRIMARY KEY (hash, token_hash);
ALTER TABLE ONLY public.snapshot_row
    ADD CONSTRAINT snapshot_row_campaign_id_position_pk PRIMARY KEY (campaign_id, "position");
ALTER TABLE ONLY public.state_row
    ADD CONSTRAINT state_row_campaign_id_kind_key_pk PRIMARY KEY (campaign_id, kind, key);
ALTER TABLE ONLY public.story_blob
    ADD CONSTRAINT story_blob_pkey PRIMARY KEY (campaign_id);
ALTER TABLE ONLY public.story_row
    ADD CONSTRAINT story_row_campaign_id_kind_key_pk PRIMARY KEY (campaign_id, kind, key);
ALTER TABLE ONLY public.team_run
    ADD CONSTRAINT team_run_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.token
    ADD CONSTRAINT token_hash_unique UNIQUE (hash);
ALTER TABLE ONLY public.token
    ADD CONSTRAINT token_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.transaction_log
    ADD CONSTRAINT transaction_log_campaign_id_seq_pk PRIMARY KEY (campaign_id, seq);
ALTER TABLE ONLY public.transaction_log
    ADD CONSTRAINT transaction_log_campaign_id_turn_key_unique UNIQUE (campaign_id, turn_key);
ALTER TABLE ONLY public.webhook_delivery
    ADD CONSTRAINT webhook_delivery_webhook_id_slot_pk PRIMARY KEY (webhook_id, slot);
ALTER TABLE ONLY public.webhook
    ADD CONSTRAINT webhook_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook_redelivery
    ADD CONSTRAINT webhook_redelivery_webhook_id_event_seq_pk PRIMARY KEY (webhook_id, event_seq);
CREATE INDEX audit_at ON public.audit USING btree (at);
CREATE INDEX audit_campaign ON public.audit USING btree (campaign, at);
CREATE INDEX audit_group ON public.audit USING btree ("group", at);
CREATE INDEX campaign_group ON public.campaign USING btree (group_id, id);
CREATE INDEX discord_placeholder_open ON public.discord_placeholder USING btree (outlet_id) WHERE (NOT ended);
CREATE INDEX inbox_aside ON public.inbox USING btree (campaign_id, attempt) WHERE (status = ANY (ARRAY['GATHERED'::text, 'PAUSED'::text, 'HELD'::text]));
CREATE INDEX inbox_ended ON public.inbox USING btree (campaign_id) WHERE (status = ANY (ARRAY['REJECTED'::text, 'FAILED'::text, 'CANCELLED'::text]));
CREATE INDEX inbox_failed ON public.inbox USING btree (accepted_at) WHERE (status = 'FAILED'::text);
CREATE INDEX inbox_waiting ON public.inbox USING btree (campaign_id, seq) WHERE (status = 'QUEUED'::text);
CREATE INDEX invite_campaign ON public.invite USING btree (campaign_id);
CREATE INDEX job_campaign ON public.job USING btree (campaign_id);
CREATE INDEX job_finished ON public.job USING btree (finished_at);
CREATE INDEX outlet_campaign ON public.outlet USING btree (campaign_id);
CREATE INDEX owner_group ON public.owner USING btree (group_id);
CREATE INDEX passage_origin ON public.passage USING btree (campaign_id, origin);
CREATE INDEX session_expiry ON public.session USING btree (expires_at);
CREATE INDEX session_token ON public.session USING btree (token_hash);
CREATE INDEX story_row_order ON public.story_row USING btree (campaign_id, sealed, kind, "position");
CREATE INDEX team_run_campaign ON public.team_run USING btree (campaign_id, created_at);
CREATE INDEX team_run_ended ON public.team_run USING btree (ended_at);
CREATE INDEX team_run_open ON public.team_run USING btree (id) WHERE (ended_at IS NULL);
CREATE INDEX token_campaign ON public.token USING btree (campaign_id);
CREATE INDEX token_via ON public.token USING btree (via);
CREATE TRIGGER log_only_grows BEFORE UPDATE ON public.transaction_log FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_update();
ALTER TABLE ONLY public.campaign_file
    ADD CONSTRAINT campaign_file_campaign_id_campaign_id_fk FOREIGN KEY (campaign_id) REFERENCES public.campaign(id);
ALTER TABLE ONLY public.campaign
    ADD CONSTRAINT campaign_group_id_group_id_fk FOREIGN KEY (group_id) REFERENCES public."group"(id);
ALTER TABLE ONLY public.checkpoint
    ADD CONSTRAINT checkpoint_campaign_id_campaign_id_fk FOREIGN KEY (campaign_id) REFERENCES public.campaign(id);
ALTER TABLE ONLY public.child_receipt
    ADD CONSTRAINT child_receipt_run_id_team_run_id_fk FOREIGN KEY (run_id) REFERENCES public.team_run(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.discord_channel
    ADD CONSTRAINT discord_channel_campaign_id_campaign_id_fk FOREIGN KEY (campaign_id) REFERENCES public.campaign(id);
ALTER TABLE ONLY public.discord_channel
    ADD CONSTRAINT discord_channel_outlet_id_outlet_id_fk FOREIGN KEY (outlet_id) REFERENCES public.outlet(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.discord_placeholder
    ADD CONSTRAINT discord_placeholder_outlet_id_outlet_id_fk FOREIGN KEY (outlet_id) REFERENCES public.outlet(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.discord_start
    ADD CONSTRAINT discord_start_campaign_id_campaign_id_fk FOREIGN KEY (campaign_id) REFERENCES public.campaign(id);
ALTER TABLE ONLY public.invite
    ADD CONSTRAINT invite_campaign_id_campaign_id_fk FOREIGN KEY (campaign_id) REFERENCES public.campaign(id);
ALTER TABLE ONLY public.job
    ADD CONSTRAINT job_campaign_id_campaign_id_fk FOREIGN KEY (campaign_id) REFERENCES public.campaign(id);
ALTER TABLE ONLY public.outlet
    ADD CONSTRAINT outlet_campaign_id_campaign_id_fk FOREIGN KEY (campaign_id) REFERENCES public.campaign(id);
ALTER TABLE ONLY public.owner
    ADD CONSTRAINT owner_group_id_group_id_fk FOREIGN KEY (group_id) REFERENCES public."group"(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.run_artifact
    ADD CONSTRAINT run_artifact_run_id_team_run_id_fk FOREIGN KEY (run_id) REFERENCES public.team_run(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.run_event
    ADD CONSTRAINT run_event_run_id_team_run_id_fk FOREIGN KEY (run_id) REFERENCES public.team_run(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.seat
    ADD CONSTRAINT seat_campaign_id_campaign_id_fk FOREIGN KEY (campaign_id) REFERENCES public.campaign(id);
ALTER TABLE ONLY public.team_run
    ADD CONSTRAINT team_run_campaign_id_campaign_id_fk FOREIGN KEY (campaign_id) REFERENCES public.campaign(id);
ALTER TABLE ONLY public.token
    ADD CONSTRAINT token_campaign_id_campaign_id_fk FOREIGN KEY (campaign_id) REFERENCES public.campaign(id);
ALTER TABLE ONLY public.token
    ADD CONSTRAINT token_campaign_id_seat_seat_campaign_id_id_fk FOREIGN KEY (campaign_id, seat) REFERENCES public.seat(campaign_id, id);
ALTER TABLE ONLY public.webhook_delivery
    ADD CONSTRAINT webhook_delivery_webhook_id_webhook_id_fk FOREIGN KEY (webhook_id) REFERENCES public.webhook(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhook
    ADD CONSTRAINT webhook_id_outlet_id_fk FOREIGN KEY (id) REFERENCES public.outlet(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhook_redelivery
    ADD CONSTRAINT webhook_redelivery_webhook_id_webhook_id_fk FOREIGN KEY (webhook_id) REFERENCES public.webhook(id) ON DELETE CASCADE;
