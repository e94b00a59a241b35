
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
    group_id uuid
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
    name text NOT NULL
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
    finished_at timestamp with time zone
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
INSERT INTO public.blob_chunk VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '0ec7a5ebd7f02014be45767b6cd2712238a7df6915e93398c3dae6c106a1ee5c', 0, '\x232052756e74696d65207072696d65720a', '2027-01-04 05:04:43.887025+00');
INSERT INTO public.blob_chunk VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '9b9cf240d2810992e4c6d08ff2b530f647ae579d5d67a17cbf6fbc1391b06a14', 0, '\x232053746f727920536f204661720a', '2027-01-04 05:04:43.887025+00');
INSERT INTO public.blob_chunk VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'a9bb833130893440dc728d5c9f029e7a12295a1e3952768124f8a2a83a311d98', 0, '\x7b226e6f726d616c697a6174696f6e73223a205b5d7d0a', '2027-01-04 05:04:43.887025+00');
INSERT INTO public.blob_chunk VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'd1b2a2d7fc6435993231107b925a8fb36f769a5333cad4d9fba6e831be1ebd63', 0, '\x43414e4152592d31', '2027-01-04 05:04:43.948909+00');
INSERT INTO public.blob_chunk VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '0efa842a44e61f9765fe15d5c051534e48e0b15d6a35c8642efd73393334b7ec', 0, '\x43414e4152592d322c20696e20612064726166742074686174206973206e65766572207075626c6973686564', '2027-01-04 05:04:44.000447+00');
INSERT INTO public.blob_chunk VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'f6418def44f9855e66d0f2b05e8488bc77f92b51962aad887557b43c34ba7473', 0, '\x5468652072697665722072756e7320656173742e', '2027-01-04 05:04:44.00826+00');
INSERT INTO public.blob_chunk VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '16ca461111cfe53d72c56058841e1f5b8636e294c22da70964f68883efa5fc5b', 0, '\x43414e4152592d33', '2027-01-04 05:04:44.017532+00');
INSERT INTO public.blob_chunk VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '5d8687d3c1ba5bbc927c81d55bcdf7328dae709c64332734bf41f7f6eee34f76', 0, '\x5468652072697665722072756e7320656173742c207468656e20736f7574682e', '2027-01-04 05:04:44.76718+00');
INSERT INTO public.campaign VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"The weir"', '{"absent":[],"adjudicator":null,"daily_token_cap":2000000,"initiative":[],"lines":[],"pinned":[],"round_seconds":120,"rounds":false,"strategy":"quick","veils":[]}', 1, false, '{"campaign_id":"2f4e19c2-8622-4399-87b3-5449a865bdb1","campaign_schema_version":"1.1","compatible_engine":"AI-DM Engine >=4.0.1","created_at":"2027-01-04T05:04:43+00:00","engine_contract_version":"1.1","genesis_hash":"c5f829f96ff7d1b497cf10513bb621e573f970b931d4693fed87c9d4c44cd87b","genesis_id":"genesis:2f4e19c2-8622-4399-87b3-5449a865bdb1","production":true}', '{}', '78f75f6f22ac9bbe30050a9215517eea40f729ae5463df75986f3603fdea6682', '{"sealed_from":0}', NULL, '2027-01-04 05:04:43.887025+00', NULL);
INSERT INTO public.campaign_file VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"AI_DM_RUNTIME_PRIMER.md"', '"AI_DM_RUNTIME_PRIMER.md"', '0ec7a5ebd7f02014be45767b6cd2712238a7df6915e93398c3dae6c106a1ee5c', NULL);
INSERT INTO public.campaign_file VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"STORY_SO_FAR.md"', '"STORY_SO_FAR.md"', '9b9cf240d2810992e4c6d08ff2b530f647ae579d5d67a17cbf6fbc1391b06a14', NULL);
INSERT INTO public.campaign_file VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"migrations/NORMALIZATION_REGISTER.json"', '"migrations/NORMALIZATION_REGISTER.json"', 'a9bb833130893440dc728d5c9f029e7a12295a1e3952768124f8a2a83a311d98', NULL);
INSERT INTO public.campaign_head VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 14, 'state:804bebe351301de21fd20691b09bca467b3261756e5a0d5efdad22251ab89985', 'a70df8edd30c35911d90ae098fbc4ee8af0a8eff4fa293006eb70ff9b9c0c045', 1, 15, 14, NULL, '2027-01-04 05:04:44.790671+00');
INSERT INTO public.checkpoint VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 8, '{"checkpoint_id":"checkpoint:ec35c54cabadb9d3:28c71f9e3e58","checkpoint_kind":"EXPLICIT_SAVE","created_at":"2027-01-04T05:04:44+00:00","created_at_campaign_time":"{\"axis\":\"campaign\",\"elapsed_minutes\":20}","state_head_id":"state:ec35c54cabadb9d3d008843132f6af77b56fffd48618fe961587a8b8f9ab63fe","transaction_hash":"389bdc1ea5dd84c4ad96c5c16024a84d90ec1ea2160f544be3ca987333c50d73"}');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 1, 'turn_committed', 1, NULL, '2027-01-04 05:04:43.992049+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 2, 'turn_committed', 2, NULL, '2027-01-04 05:04:44.003954+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 3, 'turn_committed', 3, NULL, '2027-01-04 05:04:44.012215+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 4, 'turn_committed', 4, NULL, '2027-01-04 05:04:44.029236+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 5, 'turn_committed', 5, NULL, '2027-01-04 05:04:44.054951+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 6, 'turn_committed', 6, NULL, '2027-01-04 05:04:44.074393+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 7, 'turn_committed', 7, NULL, '2027-01-04 05:04:44.717702+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 8, 'checkpoint_saved', 7, '{"checkpoint_id":"checkpoint:ec35c54cabadb9d3:28c71f9e3e58","checkpoint_kind":"EXPLICIT_SAVE","created_at":"2027-01-04T05:04:44+00:00","created_at_campaign_time":"{\"axis\":\"campaign\",\"elapsed_minutes\":20}","state_head_id":"state:ec35c54cabadb9d3d008843132f6af77b56fffd48618fe961587a8b8f9ab63fe","transaction_hash":"389bdc1ea5dd84c4ad96c5c16024a84d90ec1ea2160f544be3ca987333c50d73"}', '2027-01-04 05:04:44.722423+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 9, 'turn_committed', 8, NULL, '2027-01-04 05:04:44.7325+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 10, 'turn_committed', 9, NULL, '2027-01-04 05:04:44.739434+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 11, 'turn_committed', 10, NULL, '2027-01-04 05:04:44.752402+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 12, 'turn_committed', 11, NULL, '2027-01-04 05:04:44.760041+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 13, 'turn_committed', 12, NULL, '2027-01-04 05:04:44.769874+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 14, 'turn_committed', 13, NULL, '2027-01-04 05:04:44.78378+00');
INSERT INTO public.event VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 15, 'turn_committed', 14, NULL, '2027-01-04 05:04:44.790671+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"GENESIS"', 0, 0, 'COMMITTED', false, NULL, NULL, NULL, 0, '2027-01-04 05:04:43.887025+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"708466ee-62bf-4707-81f4-a20fd723efa8"', 1, 1, 'COMMITTED', false, NULL, NULL, NULL, 1, '2027-01-04 05:04:43.962676+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"dc7c8237-47eb-458f-8602-a211f2ee6af8"', 2, 2, 'COMMITTED', false, NULL, NULL, NULL, 2, '2027-01-04 05:04:44.001535+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"486e3e18-2413-4d98-963b-90ce78f8590e"', 3, 3, 'COMMITTED', false, NULL, NULL, NULL, 3, '2027-01-04 05:04:44.009477+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"a1c66f64-c690-47ea-9747-b2b85b3f5988"', 4, 4, 'COMMITTED', false, NULL, NULL, NULL, 4, '2027-01-04 05:04:44.025059+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"hide"', 5, 5, 'COMMITTED', false, NULL, NULL, NULL, 5, '2027-01-04 05:04:44.042593+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"tick"', 6, 6, 'COMMITTED', false, NULL, NULL, NULL, 6, '2027-01-04 05:04:44.068562+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"buy"', 7, 7, 'COMMITTED', false, NULL, NULL, NULL, 7, '2027-01-04 05:04:44.082871+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"4f8c974a-daaa-45fa-bffa-9f74e7a30b04"', 8, 8, 'COMMITTED', false, NULL, NULL, NULL, 8, '2027-01-04 05:04:44.72886+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"slip"', 9, 9, 'COMMITTED', false, NULL, NULL, NULL, 9, '2027-01-04 05:04:44.73652+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"undo"', 10, 10, 'COMMITTED', false, NULL, NULL, NULL, 10, '2027-01-04 05:04:44.743543+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"show"', 11, 11, 'COMMITTED', false, NULL, NULL, NULL, 11, '2027-01-04 05:04:44.757293+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"42c074b6-e42b-4bbd-a0a7-d1a968fde54d"', 12, 12, 'COMMITTED', false, NULL, NULL, NULL, 12, '2027-01-04 05:04:44.768434+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"mend"', 13, 13, 'COMMITTED', false, NULL, NULL, NULL, 13, '2027-01-04 05:04:44.774728+00');
INSERT INTO public.inbox VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"73fc86e0-d7c2-41fe-85e9-6313a7df2aba"', 14, 14, 'COMMITTED', false, NULL, NULL, NULL, 14, '2027-01-04 05:04:44.788586+00');
INSERT INTO public.inbox_counter VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 14);
INSERT INTO public.installation VALUES ('97ba3a85-6bb3-4831-ae55-62c2d87d83af', '4d8ddc6b-6a6b-42b2-b96e-0cb726533ad8cee04626-f4b9-4f40-8c7a-0d3eda58b65a');
INSERT INTO public.seat VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"seat-96257c9f74e9"', NULL, '"ila"');
INSERT INTO public.seat VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', '"seat-91429d875b19"', NULL, '"bram"');
INSERT INTO public.session VALUES ('link:a3d15c8562da6cd494e4c49e6d61bc994e3b648fbeb48994df6a822e18ac8bee', '534125de141542e27a3668e21ce0ad7a4820c1a76d97a5d098b1c7df6eca3f1d', '8693fbe2-092c-4c26-8dc0-8eff0523c0c0', '2027-01-04 06:04:43.874264+00');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'record', '"ila"', false, 4294967297, '{"body":{"name":"Ila","provenance":"EXACT","type":"character"},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"ila","kind":"record","position":4294967297,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"ila/attribute/hp"', false, 4294967298, '{"body":{"name":"hp","provenance":"EXACT","record":"ila","section":"attribute","value":37},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"ila/attribute/hp","kind":"value","position":4294967298,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"ila/item/bread"', false, 4294967299, '{"body":{"name":"bread","provenance":"EXACT","record":"ila","section":"item","value":4},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"ila/item/bread","kind":"value","position":4294967299,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"ila/item/chalk"', false, 4294967300, '{"body":{"name":"chalk","provenance":"EXACT","record":"ila","section":"item","value":2},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"ila/item/chalk","kind":"value","position":4294967300,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"ila/item/flint"', false, 4294967301, '{"body":{"name":"flint","provenance":"EXACT","record":"ila","section":"item","value":1},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"ila/item/flint","kind":"value","position":4294967301,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"ila/item/rope"', false, 4294967302, '{"body":{"name":"rope","provenance":"EXACT","record":"ila","section":"item","value":1},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"ila/item/rope","kind":"value","position":4294967302,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"ila/item/torch"', false, 4294967303, '{"body":{"name":"torch","provenance":"EXACT","record":"ila","section":"item","value":3},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"ila/item/torch","kind":"value","position":4294967303,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'record', '"bram"', false, 4294967304, '{"body":{"name":"Bram","provenance":"EXACT","type":"character"},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"bram","kind":"record","position":4294967304,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"bram/attribute/hp"', false, 4294967305, '{"body":{"name":"hp","provenance":"EXACT","record":"bram","section":"attribute","value":20},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"bram/attribute/hp","kind":"value","position":4294967305,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'record', '"guard"', false, 4294967306, '{"body":{"name":"Guard","provenance":"EXACT","type":"npc"},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"guard","kind":"record","position":4294967306,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"guard/attribute/location"', false, 4294967307, '{"body":{"name":"location","provenance":"EXACT","record":"guard","section":"attribute","value":"Gatehouse"},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"guard/attribute/location","kind":"value","position":4294967307,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'status', '"status"', false, 4294967296, '{"body":{"campaign_time":{"axis":"dream","elapsed_minutes":0},"condition":{},"location":"Camp","notes":[],"phase":"Narrative","provenance":"EXACT","resources":{"coin":120}},"head":"state:2166bd2f17eb9f96d8747e9c55b192a8c48f323aa5c6706121db3a00ced2b0f6","id":"status","kind":"status","position":4294967296,"sealed":false,"seq":11}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'record', '"chest"', false, 4294967308, '{"body":{"name":"Chest","provenance":"EXACT","type":"item"},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"chest","kind":"record","position":4294967308,"sealed":false,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'file', '"migrations/NORMALIZATION_REGISTER.json"', true, 4295491585, '{"body":{"sha256":"a9bb833130893440dc728d5c9f029e7a12295a1e3952768124f8a2a83a311d98"},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"migrations/NORMALIZATION_REGISTER.json","kind":"file","position":4295491585,"seal":{"older":[],"salt":"b26928130ac5a029231c6b88041f885e305eaeb725f9f1a64a0d889ceee4a924","seq":0,"terms":[]},"sealed":true,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'secret', '"CANARY-genesis"', true, 4295491586, '{"body":{"payload":"CANARY-0","scope":"world"},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"CANARY-genesis","kind":"secret","position":4295491586,"seal":{"older":[],"salt":"2260e3bc0157f1883d18c603aae05a162fc56cba03116139d2eef8b11ef5b05e","seq":0,"terms":[]},"sealed":true,"seq":0}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'file', '"books/CANARY-notes.md"', true, 4296540160, '{"body":{"sha256":"d1b2a2d7fc6435993231107b925a8fb36f769a5333cad4d9fba6e831be1ebd63"},"head":"state:25288d521a73d5aced96e9c47f4e955e4b4b435ec25eca2fa5d5f4ec2425523e","id":"books/CANARY-notes.md","kind":"file","position":4296540160,"seal":{"older":[],"salt":"9d5b100815c4ff74e30a19fb7a2bcd61ca14e8ad651c11096f72904c35a300e1","seq":1,"terms":[]},"sealed":true,"seq":1}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'file', '"books/atlas.md"', false, 4306501634, '{"body":{"sha256":"5d8687d3c1ba5bbc927c81d55bcdf7328dae709c64332734bf41f7f6eee34f76"},"head":"state:2e23b3cde7b36260702e802a36f2252ab373a0e17c03f3b31c9770b43947cd51","id":"books/atlas.md","kind":"file","position":4306501634,"sealed":false,"seq":12}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'file', '"AI_DM_RUNTIME_PRIMER.md"', true, 4295491584, '{"body":{"sha256":"16ca461111cfe53d72c56058841e1f5b8636e294c22da70964f68883efa5fc5b"},"head":"state:b08986502e1076bb2567f9eb46f6e5cdd39b4a1ff371f4d7790ac3b47829a91e","id":"AI_DM_RUNTIME_PRIMER.md","kind":"file","position":4295491584,"seal":{"older":[],"salt":"9a38beb796b38934aee51d138bcf9a184fdb8be56fb5eca09664148989300988","seq":4,"terms":[]},"sealed":true,"seq":4}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"chest/item/gem"', false, 4294967309, '{"body":{"name":"gem","provenance":"EXACT","record":"chest","section":"item","value":97},"head":"state:c64aeb2853f1bff33dfea6c3982d563c178931bffcf761e78716b33987139d4b","id":"chest/item/gem","kind":"value","position":4294967309,"sealed":false,"seq":6}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'dice', '"dice"', false, 4294967312, '{"body":{"commitment":"7f52144956942c4411c1badc3c6b2e36d0fc2942f05f79b16c360e576cf08ca2","next":2,"since":14},"head":"state:804bebe351301de21fd20691b09bca467b3261756e5a0d5efdad22251ab89985","id":"dice","kind":"dice","position":4294967312,"sealed":false,"seq":14}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'secret', '"told"', false, 4306501632, '{"body":{"payload":"The ford is passable at dusk.","scope":"world"},"head":"state:2166bd2f17eb9f96d8747e9c55b192a8c48f323aa5c6706121db3a00ced2b0f6","id":"told","kind":"secret","position":4306501632,"sealed":false,"seq":11}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'balance', '"coin"', false, 4294967311, '{"body":{"units":[{"amount":"113","entries":3,"unit":"coin"}]},"head":"state:2166bd2f17eb9f96d8747e9c55b192a8c48f323aa5c6706121db3a00ced2b0f6","id":"coin","kind":"balance","position":4294967311,"sealed":false,"seq":11}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"guard/attribute/CANARY-name"', true, 4300734464, '{"body":{"name":"CANARY-name","provenance":"GENERATED_CANON","record":"guard","section":"attribute","value":"CANARY-5"},"head":"state:32c03b1023121375748505b53deca220000e6247d4f21baad2940b831306cc79","id":"guard/attribute/CANARY-name","kind":"value","position":4300734464,"seal":{"older":[],"salt":"fb597e12e28a16a1c4c72a490283defdbfad293fca08c181cc7752f029668cec","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'record', '"CANARY-npc"', true, 4300734465, '{"body":{"name":"CANARY-npc","provenance":"EXACT","type":"npc"},"head":"state:32c03b1023121375748505b53deca220000e6247d4f21baad2940b831306cc79","id":"CANARY-npc","kind":"record","position":4300734465,"seal":{"older":[],"salt":"5af60cb290abaa4186723e91b309a2de78ac6c818b2bee0007f3f2c09340f72a","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"CANARY-npc/item/CANARY-item"', true, 4300734466, '{"body":{"name":"CANARY-item","provenance":"EXACT","record":"CANARY-npc","section":"item","value":1},"head":"state:32c03b1023121375748505b53deca220000e6247d4f21baad2940b831306cc79","id":"CANARY-npc/item/CANARY-item","kind":"value","position":4300734466,"seal":{"older":[],"salt":"e9d9048bfd9b9c52a8041bdcdd3cd13fd96313ab186667c39b9e6b1331e92464","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"ila/condition/CANARY-curse"', true, 4300734467, '{"body":{"name":"CANARY-curse","provenance":"EXACT","record":"ila","section":"condition","value":true},"head":"state:32c03b1023121375748505b53deca220000e6247d4f21baad2940b831306cc79","id":"ila/condition/CANARY-curse","kind":"value","position":4300734467,"seal":{"older":[],"salt":"83a517db630de9172a0a1059f6f23d322ee3849ac2d740e7433a2cc52ba160d9","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'fact', '"CANARY-fact"', true, 4300734468, '{"body":{"about":[],"common":false,"provenance":"EXACT","text":"CANARY-6"},"head":"state:32c03b1023121375748505b53deca220000e6247d4f21baad2940b831306cc79","id":"CANARY-fact","kind":"fact","position":4300734468,"seal":{"older":[],"salt":"ee5ed2b7099cf4f1361c7c76efec9e5adf58dcc3eecb38b5f5a7c0b7cb741a2f","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"guard/knowledge/CANARY-fact"', true, 4300734469, '{"body":{"name":"CANARY-fact","provenance":"EXACT","record":"guard","section":"knowledge","value":"from the first"},"head":"state:32c03b1023121375748505b53deca220000e6247d4f21baad2940b831306cc79","id":"guard/knowledge/CANARY-fact","kind":"value","position":4300734469,"seal":{"older":[],"salt":"2354c1a0d71dd96422f2ef3df31c7b8743f5179c51768d578663ab28e220a5de","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"ila/knowledge/CANARY-fact"', true, 4300734470, '{"body":{"name":"CANARY-fact","provenance":"EXACT","record":"ila","section":"knowledge","value":"from the first"},"head":"state:32c03b1023121375748505b53deca220000e6247d4f21baad2940b831306cc79","id":"ila/knowledge/CANARY-fact","kind":"value","position":4300734470,"seal":{"older":[],"salt":"d2684d138ad66c15399914e4054215b1bfc6e99f7a7c572a58c130d8c6b0b528","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'project', '"CANARY-clock"', true, 4300734475, '{"body":{"blockers":[],"created_at_campaign_time":{"axis":"campaign","elapsed_minutes":0},"dependencies":[],"legacy_progress":null,"model_type":"COUNTDOWN_DEADLINE","owner_id":"world","prerequisites":[],"source_authority":"SEALED","state":{"next":"CANARY-11"},"status":"ACTIVE","title":"CANARY-8"},"head":"state:c64aeb2853f1bff33dfea6c3982d563c178931bffcf761e78716b33987139d4b","id":"CANARY-clock","kind":"project","position":4300734475,"seal":{"older":[],"salt":"6bf32fdb4ce065b7659d10ac7094e35b7247586ab5fd3e6ae5456144bbb474c7","seq":6,"terms":[]},"sealed":true,"seq":6}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'secret', '"for-ila"', true, 4300734477, '{"body":{"payload":"WHISPERED-1","scope":"world"},"head":"state:32c03b1023121375748505b53deca220000e6247d4f21baad2940b831306cc79","id":"for-ila","kind":"secret","position":4300734477,"seal":{"older":[],"salt":"329cf35abdc0cca1458f7160d860e853ab8fa651eaccbe523937941e13b819bb","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'project', '"raft"', false, 4301258752, '{"body":{"blockers":[],"created_at_campaign_time":{"axis":"campaign","elapsed_minutes":0},"dependencies":[],"legacy_progress":null,"model_type":"COUNTDOWN_DEADLINE","owner_id":"world","prerequisites":[],"source_authority":"GENERATED_CANON","state":{"days":4,"days_left":3},"status":"ACTIVE","title":"Clock"},"head":"state:c64aeb2853f1bff33dfea6c3982d563c178931bffcf761e78716b33987139d4b","id":"raft","kind":"project","position":4301258752,"sealed":false,"seq":6}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"CANARY-npc/item/gem"', true, 4301783040, '{"body":{"name":"gem","provenance":"EXACT","record":"CANARY-npc","section":"item","value":3},"head":"state:c64aeb2853f1bff33dfea6c3982d563c178931bffcf761e78716b33987139d4b","id":"CANARY-npc/item/gem","kind":"value","position":4301783040,"seal":{"older":[],"salt":"504d8b3a6356158a2347ee1421f3dcd97b1bef3539494a20bd492e0a73acb77f","seq":6,"terms":[]},"sealed":true,"seq":6}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'whisper', '"whisper:tick:0"', true, 4301783041, '{"body":{"opened":{"body":{"payload":"WHISPERED-1","scope":"world"},"id":"for-ila","kind":"secret","salt":"329cf35abdc0cca1458f7160d860e853ab8fa651eaccbe523937941e13b819bb","sealed_at":5},"seat":"seat-96257c9f74e9"},"head":"state:c64aeb2853f1bff33dfea6c3982d563c178931bffcf761e78716b33987139d4b","id":"whisper:tick:0","kind":"whisper","position":4301783041,"seal":{"older":[],"salt":"c00720b3c3093dd08ca525f0621428af532456302842f22b61a480db5a638c39","seq":6,"terms":[]},"sealed":true,"seq":6}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"guard/attribute/price"', false, 4302307328, '{"body":{"name":"price","provenance":"GENERATED_CANON","record":"guard","section":"attribute","value":5},"head":"state:ec35c54cabadb9d3d008843132f6af77b56fffd48618fe961587a8b8f9ab63fe","id":"guard/attribute/price","kind":"value","position":4302307328,"sealed":false,"seq":7}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'fact', '"toll"', false, 4302307329, '{"body":{"about":[],"common":false,"provenance":"EXACT","text":"The toll is five."},"head":"state:ec35c54cabadb9d3d008843132f6af77b56fffd48618fe961587a8b8f9ab63fe","id":"toll","kind":"fact","position":4302307329,"sealed":false,"seq":7}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"ila/knowledge/toll"', false, 4302307330, '{"body":{"name":"toll","provenance":"EXACT","record":"ila","section":"knowledge","value":"from the first"},"head":"state:ec35c54cabadb9d3d008843132f6af77b56fffd48618fe961587a8b8f9ab63fe","id":"ila/knowledge/toll","kind":"value","position":4302307330,"sealed":false,"seq":7}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'value', '"guard/knowledge/toll"', false, 4302307331, '{"body":{"name":"toll","provenance":"EXACT","record":"guard","section":"knowledge","value":"from the first"},"head":"state:ec35c54cabadb9d3d008843132f6af77b56fffd48618fe961587a8b8f9ab63fe","id":"guard/knowledge/toll","kind":"value","position":4302307331,"sealed":false,"seq":7}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'secret', '"CANARY-id"', true, 4300734476, '{"body":{"payload":{"CANARY-key":"CANARY-4"},"scope":"CANARY-scope"},"head":"state:ad86e704413fe660e6e0da0b5daa4c6bd2a8150d619601eb0eb47ac526284d12","id":"CANARY-id","kind":"secret","position":4300734476,"seal":{"older":[["canaryterm",5],["canary4",5]],"salt":"11bd35f2849365582dc48725ba1a2c16b746a9afa5d22e0355b7e8f5393907a7","seq":10,"terms":["CANARY-term"]},"sealed":true,"seq":10}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'balance', '"guard/coin"', false, 4302307336, '{"body":{"units":[{"amount":"5","entries":1,"unit":"coin"}]},"head":"state:ec35c54cabadb9d3d008843132f6af77b56fffd48618fe961587a8b8f9ab63fe","id":"guard/coin","kind":"balance","position":4302307336,"sealed":false,"seq":7}');
INSERT INTO public.state_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'axis', '"\"campaign\""', false, 4306501635, '{"body":{"elapsed_minutes":20},"head":"state:2166bd2f17eb9f96d8747e9c55b192a8c48f323aa5c6706121db3a00ced2b0f6","id":"\"campaign\"","kind":"axis","position":4306501635,"sealed":false,"seq":11}');
INSERT INTO public.story_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'ledger', '"ledger:GENESIS:0"', false, 4294967310, '{"body":{"account":"coin","amount":120.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"memo":"Earned","provenance":"EXACT","unit":"coin"},"head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","id":"ledger:GENESIS:0","kind":"ledger","position":4294967310,"sealed":false,"seq":0}');
INSERT INTO public.story_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'ledger', '"ledger:hide:sealed:0"', true, 4300734471, '{"body":{"account":"CANARY-account","amount":9.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"memo":"CANARY-7","provenance":"SEALED","unit":"CANARY-account"},"head":"state:32c03b1023121375748505b53deca220000e6247d4f21baad2940b831306cc79","id":"ledger:hide:sealed:0","kind":"ledger","position":4300734471,"seal":{"older":[],"salt":"0efc85ace3dafa42c74bd850b6dccbbcbf9491f88f54f437d6962a955c7fdc7d","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.story_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'timeline', '"event:hide:sealed:0"', true, 4300734473, '{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"provenance":"SEALED","summary":"CANARY-9"},"head":"state:32c03b1023121375748505b53deca220000e6247d4f21baad2940b831306cc79","id":"event:hide:sealed:0","kind":"timeline","position":4300734473,"seal":{"older":[],"salt":"52cbc975e721545274b1203b9d30b89bc48c47e412c5b553960bc8979c2b5d63","seq":5,"terms":[]},"sealed":true,"seq":5}');
INSERT INTO public.story_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'ledger', '"ledger:buy:from:0"', false, 4302307332, '{"body":{"account":"coin","amount":-5.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"memo":"Toll","provenance":"EXACT","unit":"coin"},"head":"state:ec35c54cabadb9d3d008843132f6af77b56fffd48618fe961587a8b8f9ab63fe","id":"ledger:buy:from:0","kind":"ledger","position":4302307332,"sealed":false,"seq":7}');
INSERT INTO public.story_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'ledger', '"ledger:buy:to:0"', false, 4302307333, '{"body":{"account":"guard/coin","amount":5.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"memo":"Toll","provenance":"EXACT","unit":"coin"},"head":"state:ec35c54cabadb9d3d008843132f6af77b56fffd48618fe961587a8b8f9ab63fe","id":"ledger:buy:to:0","kind":"ledger","position":4302307333,"sealed":false,"seq":7}');
INSERT INTO public.story_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'timeline', '"event:buy:0"', false, 4302307334, '{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"provenance":"EXACT","summary":"Paid the toll."},"head":"state:ec35c54cabadb9d3d008843132f6af77b56fffd48618fe961587a8b8f9ab63fe","id":"event:buy:0","kind":"timeline","position":4302307334,"sealed":false,"seq":7}');
INSERT INTO public.story_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'ledger', '"theft"', false, 4306501633, '{"body":{"account":"coin","amount":-2.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"memo":"A cutpurse","provenance":"EXACT","unit":"coin"},"head":"state:2166bd2f17eb9f96d8747e9c55b192a8c48f323aa5c6706121db3a00ced2b0f6","id":"theft","kind":"ledger","position":4306501633,"sealed":false,"seq":11}');
INSERT INTO public.story_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'recap', '"recap:buy:0"', false, 4302307335, '{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"provenance":"EXACT","text":"They paid up."},"head":"state:5d10db922445845d00741257ed2fd830788101d665201ec92f840ff3d8dd8673","id":"recap:buy:0","kind":"recap","position":4302307335,"sealed":false,"seq":13}');
INSERT INTO public.story_row VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 'recap', '"recap:hide:sealed:0"', true, 4300734474, '{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"provenance":"SEALED","text":"CANARY-14"},"head":"state:5d10db922445845d00741257ed2fd830788101d665201ec92f840ff3d8dd8673","id":"recap:hide:sealed:0","kind":"recap","position":4300734474,"seal":{"older":[["recaphidesealed0",5]],"salt":"db826a74d15d448f00275252f82e2001c79f9ef5d59eb9ba1c40dd34c87f2975","seq":13,"terms":[]},"sealed":true,"seq":13}');
INSERT INTO public.token VALUES ('98d930ba-a684-4a83-9a16-6308e471a14d', '2f4e19c2-8622-4399-87b3-5449a865bdb1', '373a4b09b0c92120fafa1535520a656ce0a6134c5905920b036e22550d984d4f', 'player', NULL, '"seat-96257c9f74e9"', '2027-01-04 05:04:43.923107+00', NULL, NULL, NULL);
INSERT INTO public.token VALUES ('faac0326-e6f8-49e9-a10d-6fde4864acda', '2f4e19c2-8622-4399-87b3-5449a865bdb1', '33cdd34a87ce3cb659abb6ffd0a3e8226622f3a6146b313a3b5fada310df77b6', 'player', NULL, '"seat-91429d875b19"', '2027-01-04 05:04:43.938007+00', NULL, NULL, NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 0, '"GENESIS"', 'c5f829f96ff7d1b497cf10513bb621e573f970b931d4693fed87c9d4c44cd87b', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"GENESIS_ZERO"},"committed":true,"declaration":"GENESIS","domain_delta":{"ledger_append":[{"account":"coin","amount":120,"memo":"Earned","unit":"coin"}],"status_patch":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"condition":{},"location":"Camp","notes":[],"phase":"Narrative","resources":{"coin":120}},"world":[{"attributes":{"hp":37},"id":"ila","inventory":{"bread":4,"chalk":2,"flint":1,"rope":1,"torch":3},"name":"Ila","op":"create","type":"character"},{"attributes":{"hp":20},"id":"bram","name":"Bram","op":"create","type":"character"},{"attributes":{"location":"Gatehouse"},"id":"guard","name":"Guard","op":"create","type":"npc"},{"id":"chest","inventory":{"gem":100},"name":"Chest","op":"create","type":"item"}]},"phase_after":"Narrative","phase_before":"Control","previous_transaction_hash":"0000000000000000000000000000000000000000000000000000000000000000","prior_state_head":"GENESIS_ZERO","resulting_state_head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","source_references":[],"turn_id":"GENESIS","validation_receipt":{"campaign":{"campaign_id":"2f4e19c2-8622-4399-87b3-5449a865bdb1","title":"The weir"},"checks":["delta_shape","player_sovereignty","provenance","overdraft","arithmetic","chronology","sealed_leak"],"commitments":{"opening":"a22000c67ae3e59accd20ea98aac900e3e8bbb6755d5986d1b49a89a0549d3f7","rows":["5f1f40749b09204c0917079459194584ee7525a7e78b05d1526b4e48a78e29f6","9a0f1caa7af50c1ded5c0f061c41bbd06612d18c74d7c097057d81d0fbf993da","b062a401405399649a6e36e8b28b57f254cb36d85cbd114a1e65c95a13406a20","eff3be86ef0f22d3c7789687ca42c7039784c614d0b940578899de641a93ce63"]},"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"seed":{"commitment":"b97da37b18fee2087c2df9187e1ca94122a5b5ddb2818cf0f09ca9f03590a0dc"},"status":"PASS"}}', '"2027-01-04T05:04:43+00:00"', '{"delta":{"files":[{"path":"AI_DM_RUNTIME_PRIMER.md","sha256":"0ec7a5ebd7f02014be45767b6cd2712238a7df6915e93398c3dae6c106a1ee5c"},{"path":"migrations/NORMALIZATION_REGISTER.json","sha256":"a9bb833130893440dc728d5c9f029e7a12295a1e3952768124f8a2a83a311d98"}],"seal":[{"payload":"CANARY-0","scope":"world","sealed_id":"CANARY-genesis"},{"payload":"The ford is passable at dusk.","scope":"world","sealed_id":"told"}]},"given":"3dd5a2d21cdedf320eec49dc375008fa672bfeb552aea73938a026fe13fc41ef","salt":"022d9f1a114ea7c8f652d8903f449aaf1d2e94c07fb3c0a6dd8a58ad0bf24815"}', '[{"id":"status","kind":"status"},{"id":"ila","kind":"record"},{"id":"ila/attribute/hp","kind":"value"},{"id":"ila/item/bread","kind":"value"},{"id":"ila/item/chalk","kind":"value"},{"id":"ila/item/flint","kind":"value"},{"id":"ila/item/rope","kind":"value"},{"id":"ila/item/torch","kind":"value"},{"id":"bram","kind":"record"},{"id":"bram/attribute/hp","kind":"value"},{"id":"guard","kind":"record"},{"id":"guard/attribute/location","kind":"value"},{"id":"chest","kind":"record"},{"id":"chest/item/gem","kind":"value"},{"id":"ledger:GENESIS:0","kind":"ledger"},{"id":"AI_DM_RUNTIME_PRIMER.md","kind":"file","sealed":true},{"id":"migrations/NORMALIZATION_REGISTER.json","kind":"file","sealed":true},{"id":"CANARY-genesis","kind":"secret","sealed":true},{"id":"told","kind":"secret","sealed":true}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 1, '"708466ee-62bf-4707-81f4-a20fd723efa8"', '87e102f9b9565e4a34ad2cf91d77299ff8897678fc34f48437ca5255769d93b2', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"/book","domain_delta":{},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"c5f829f96ff7d1b497cf10513bb621e573f970b931d4693fed87c9d4c44cd87b","prior_state_head":"state:2a961fab91da6f030af9ea0e94ac39a06e77925a56d645a05abd553675257c0e","resulting_state_head":"state:25288d521a73d5aced96e9c47f4e955e4b4b435ec25eca2fa5d5f4ec2425523e","source_references":[],"turn_id":"708466ee-62bf-4707-81f4-a20fd723efa8","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"commitments":{"opening":"691dffbb8464c49385339f7d470bbbdafe913adaf4c57d72112b8422dc2a2522","rows":["453dcadd422ce50b591392d3d68a168b32243fc99f19caeff191e8fbdfb8d931"]},"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"status":"PASS"}}', '"2027-01-04T05:04:43+00:00"', '{"delta":{"files":[{"path":"books/CANARY-notes.md","sha256":"d1b2a2d7fc6435993231107b925a8fb36f769a5333cad4d9fba6e831be1ebd63"}]},"given":"92f5373dc746867d634d789d5bf72494c74808046efdac9b895153e13ecb9c40","salt":"c0eda49f42552947e2a071ab4b923ccbeec637b4ca0b3187599be128ab073b4b"}', '[{"id":"books/CANARY-notes.md","kind":"file","sealed":true}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 2, '"dc7c8237-47eb-458f-8602-a211f2ee6af8"', '4d40bf1984fd36c6015a1f0980e56e78edd342c28322e052f768bcbc001cc18c', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"/book","domain_delta":{},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"87e102f9b9565e4a34ad2cf91d77299ff8897678fc34f48437ca5255769d93b2","prior_state_head":"state:25288d521a73d5aced96e9c47f4e955e4b4b435ec25eca2fa5d5f4ec2425523e","resulting_state_head":"state:b2668e1923113b8935cd6df40e80813edfa7a113c108759228bd12ee5125a250","source_references":[],"turn_id":"dc7c8237-47eb-458f-8602-a211f2ee6af8","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"commitments":{"opening":"f42f245c0ae09bda5657b0fa8110c2c37bfbef1bda3f9dd35fb83e18fc749033","rows":["e4cbf8c4ac2ee700792bfabf1532e2e35be248494a980593cdf6f1931ff37818"]},"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"status":"PASS"}}', '"2027-01-04T05:04:44+00:00"', '{"delta":{"files":[{"path":"books/atlas.md","sha256":"0efa842a44e61f9765fe15d5c051534e48e0b15d6a35c8642efd73393334b7ec"}]},"given":"83ba2d572a5fae996005eb59a265853ebb8b1df8a3191701f94e61e9145b7014","salt":"4269b11dade5f5ea37d6784dcd6128d6cd5c8de5983857615b40bccd7dfaf56d"}', '[{"id":"books/atlas.md","kind":"file","sealed":true}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 3, '"486e3e18-2413-4d98-963b-90ce78f8590e"', 'cc89d6ce9c82694b143a43367f38fedde9b8487bf2268fc99c76d5f7009d0bca', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"/book","domain_delta":{},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"4d40bf1984fd36c6015a1f0980e56e78edd342c28322e052f768bcbc001cc18c","prior_state_head":"state:b2668e1923113b8935cd6df40e80813edfa7a113c108759228bd12ee5125a250","resulting_state_head":"state:ea3f145b865b44fbd86d963c917d5ac3bc87d3dc5ddb7a47b4ada9144d600b4d","source_references":[],"turn_id":"486e3e18-2413-4d98-963b-90ce78f8590e","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"commitments":{"opening":"bc22d84195b64be9305ce3260ea9e0c13959d23cc95ef41d80607d7c7a0b90b9","rows":["036cb617b7173365cb2143c0ad908dc041b64cf70d25686dd929e7ffd2adfda1"]},"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"status":"PASS"}}', '"2027-01-04T05:04:44+00:00"', '{"delta":{"files":[{"path":"books/atlas.md","sha256":"f6418def44f9855e66d0f2b05e8488bc77f92b51962aad887557b43c34ba7473"}]},"given":"aae2ce649b4698da2d881470ba75eaab038d0a852d940d8291f41125c8ac2458","salt":"cbb7e0e38761756582b07f6e44046f21650484fbf30566547c4eb407307e750f"}', '[{"body":{"sha256":"0efa842a44e61f9765fe15d5c051534e48e0b15d6a35c8642efd73393334b7ec"},"id":"books/atlas.md","kind":"file","older":[],"sealed":true,"terms":[]}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 4, '"a1c66f64-c690-47ea-9747-b2b85b3f5988"', 'ad2dece43fcd69fbf4a4ba07c76fd28847a3debc836d8f8f2be3fdd8ecd4b5ee', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"/primer","domain_delta":{},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"cc89d6ce9c82694b143a43367f38fedde9b8487bf2268fc99c76d5f7009d0bca","prior_state_head":"state:ea3f145b865b44fbd86d963c917d5ac3bc87d3dc5ddb7a47b4ada9144d600b4d","resulting_state_head":"state:b08986502e1076bb2567f9eb46f6e5cdd39b4a1ff371f4d7790ac3b47829a91e","source_references":[],"turn_id":"a1c66f64-c690-47ea-9747-b2b85b3f5988","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"commitments":{"opening":"35ffc6d5f1c8818c5d5ee2c6a7438b1fc4c79aa4157a3224ef5d3dc60cf2b2ce","rows":["35b652d018ae7fa7c3cac6709c623033194ae8e0d6b5f8e4f6da3cc0543f0c51"]},"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"status":"PASS"}}', '"2027-01-04T05:04:44+00:00"', '{"delta":{"files":[{"path":"AI_DM_RUNTIME_PRIMER.md","sha256":"16ca461111cfe53d72c56058841e1f5b8636e294c22da70964f68883efa5fc5b"}]},"given":"974952869c92da1635e3cd3f264b3a5acb8b8c26fa7c1ff9d4c355bcc4e7a778","salt":"a842a230868d2f69087568d75536ecd55d84c78d151968a6a1c029bc1cafede3"}', '[{"body":{"sha256":"0ec7a5ebd7f02014be45767b6cd2712238a7df6915e93398c3dae6c106a1ee5c"},"id":"AI_DM_RUNTIME_PRIMER.md","kind":"file","older":[],"sealed":true,"terms":[]}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 5, '"hide"', 'f89d8a4dca4204e0c380b31f45f416bafce9f5a06382602390b9ebf150933c6a', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"I look around.","domain_delta":{},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"ad2dece43fcd69fbf4a4ba07c76fd28847a3debc836d8f8f2be3fdd8ecd4b5ee","prior_state_head":"state:b08986502e1076bb2567f9eb46f6e5cdd39b4a1ff371f4d7790ac3b47829a91e","resulting_state_head":"state:32c03b1023121375748505b53deca220000e6247d4f21baad2940b831306cc79","source_references":[],"turn_id":"hide","validation_receipt":{"checks":["delta_shape","player_sovereignty","first_establishment","provenance","overdraft","chronology","sealed_leak"],"commitments":{"opening":"d2c5173d93cb0472e576605996ef201c512fc4904a77c461de163003198ddf53","rows":["1273e3549fea083370b682ac4dcb60712884fa36c616345c1268c2d45d8828fa","173d6def9eeeb6fbe7a617003d9d84c3fe37b48619539ce31dd6a3863b9af811","1b5a8ac9d78fa9e187ef87fc1b0cf51956c1ebb5d117ffed632f070babce28d4","1bd9f7567c6e039679fdf7ab9fd0705a75a94303b0b8d68ebbba00a2e8e07a41","24554ea79b89d6ed2d3b83694265bd95d3342c2b8efcdf31abb338852d517e9c","31fdd505fdd9cdcda08fcab8f8c7b1c94be0924f997a5a281e8fbb7dbfa5b1f9","5578a87c4bc519a4511c9562fee05373aaa45dc49259c4d997790143387b7c41","6bdc655e937a068b442844ddff275c7783301fae364b9d73f066a41db676da71","797951e321c0a18e8822df34f127487922cc240f315d4dc87dd1c471d3f0fcc5","a3335a2140b9c486ddbdb67f37142357aae0d89405b96be22b9e4c415b88f7a7","b5754c9054388c5f01be586d69d6373b2c30d1b36d320bda3cadf576548c2da9","cd2ab1202b57d2cb1a6725e18afa32e641d82803c5d975cae79e33d7c048f7ee","d06223bb5c109744eca6d2608bbbdb3e5e8b71c2ec4d9c7e769943affc5289e4","dae2e5eff86382d8331e58b474357605f02c96c5810cad54f19e66c30c068e9a"]},"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"status":"PASS"}}', '"2027-01-04T05:04:44+00:00"', '{"delta":{"establish":[{"attribute":"CANARY-name","op":"set","reason":"CANARY-reason","record":"guard","value":"CANARY-5"}],"ledger_append":[{"account":"CANARY-account","amount":9,"memo":"CANARY-7","unit":"CANARY-account"},{"account":"coin","amount":-2,"entry_id":"theft","memo":"A cutpurse","unit":"coin"}],"project_updates":[{"model_type":"COUNTDOWN_DEADLINE","owner_id":"world","progress_id":"CANARY-clock","title":"CANARY-8"}],"recap_append":"CANARY-10","seal":[{"payload":{"CANARY-key":"CANARY-4"},"scope":"CANARY-scope","sealed_id":"CANARY-id","terms":["CANARY-term"]},{"payload":"WHISPERED-1","scope":"world","sealed_id":"for-ila"}],"source_references":["CANARY-source"],"timeline_append":[{"summary":"CANARY-9"}],"world":[{"id":"CANARY-npc","inventory":{"CANARY-item":1},"name":"CANARY-npc","op":"create","type":"npc"},{"condition":"CANARY-curse","op":"set","record":"ila"},{"id":"CANARY-fact","known_by":["guard","ila"],"op":"fact","text":"CANARY-6"}]},"given":"79d26e4741760437a7f0f823f8656f1d67545acbae2fe71938cde23b57285b9b","salt":"295c6dcfd36c2fe581d77990ccdd23a791aa9ec8be56d90e9ded1098fc5af165"}', '[{"id":"guard/attribute/CANARY-name","kind":"value","sealed":true},{"id":"CANARY-npc","kind":"record","sealed":true},{"id":"CANARY-npc/item/CANARY-item","kind":"value","sealed":true},{"id":"ila/condition/CANARY-curse","kind":"value","sealed":true},{"id":"CANARY-fact","kind":"fact","sealed":true},{"id":"guard/knowledge/CANARY-fact","kind":"value","sealed":true},{"id":"ila/knowledge/CANARY-fact","kind":"value","sealed":true},{"id":"ledger:hide:sealed:0","kind":"ledger","sealed":true},{"id":"theft","kind":"ledger","sealed":true},{"id":"event:hide:sealed:0","kind":"timeline","sealed":true},{"id":"recap:hide:sealed:0","kind":"recap","sealed":true},{"id":"CANARY-clock","kind":"project","sealed":true},{"id":"CANARY-id","kind":"secret","sealed":true},{"id":"for-ila","kind":"secret","sealed":true}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 6, '"tick"', 'd6c698f75d1ecc4d81596803679aa8a69b6adf309a013cd4de6bd2062c86639a', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"I look around.","domain_delta":{"project_updates":[{"model_type":"COUNTDOWN_DEADLINE","owner_id":"world","progress_id":"raft","state":{"days":4,"days_left":3},"title":"Clock"}],"world":[{"by":-3,"item":"gem","op":"adjust","record":"chest"}]},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"f89d8a4dca4204e0c380b31f45f416bafce9f5a06382602390b9ebf150933c6a","prior_state_head":"state:32c03b1023121375748505b53deca220000e6247d4f21baad2940b831306cc79","resulting_state_head":"state:c64aeb2853f1bff33dfea6c3982d563c178931bffcf761e78716b33987139d4b","source_references":[],"turn_id":"tick","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","overdraft","chronology","sealed_leak"],"commitments":{"opening":"34f9334e9735e4cd5bced5a04616021c7ebcebc65e16d23768a062219640b2e9","rows":["46d2a6edd4a7ebca2990ce7661ead33ced3c993b7b0e28ba2b75c135480bb4eb","5e206d4daa1ed039b72aef91869a82ba5a3ef912ea2083eea8be8fd2abb77c45","d2846c3ec4bd5393047d3e2c7e0d2ff81a343d821624f6918770212feb513e58"]},"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"status":"PASS"}}', '"2027-01-04T05:04:44+00:00"', '{"delta":{"project_updates":[{"progress_id":"CANARY-clock","state":{"next":"CANARY-11"}}],"source_references":["secret:CANARY-id"],"whisper":[{"sealed_id":"for-ila","seat":"seat-96257c9f74e9"}],"world":[{"by":3,"item":"gem","op":"adjust","record":"CANARY-npc"}]},"given":"3e30078fde19c4b24ffbcdd9a318f3fa51f3c64b87d16e8fa196cb44b61b6137","salt":"0fc54d59c1ba5ffbfe37f3852ed6d084136113d5a6f21c93ef4bd186f2399f4b"}', '[{"body":{"name":"gem","provenance":"EXACT","record":"chest","section":"item","value":100},"id":"chest/item/gem","kind":"value"},{"id":"raft","kind":"project"},{"id":"CANARY-npc/item/gem","kind":"value","sealed":true},{"body":{"blockers":[],"created_at_campaign_time":{"axis":"campaign","elapsed_minutes":0},"dependencies":[],"legacy_progress":null,"model_type":"COUNTDOWN_DEADLINE","owner_id":"world","prerequisites":[],"source_authority":"SEALED","state":{},"status":"ACTIVE","title":"CANARY-8"},"id":"CANARY-clock","kind":"project","older":[],"sealed":true,"terms":[]}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 7, '"buy"', '389bdc1ea5dd84c4ad96c5c16024a84d90ec1ea2160f544be3ca987333c50d73', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":20},"campaign_time_before":{"axis":"campaign","elapsed_minutes":0},"committed":true,"declaration":"I pay the toll.","domain_delta":{"establish":[{"attribute":"price","op":"set","reason":"Ila asks.","record":"guard","value":5}],"ledger_transfers":[{"amount":5,"chosen":"pay the toll","from":"coin","memo":"Toll","to":"guard/coin","unit":"coin"}],"recap_append":"They paid.","rolls":[{"depends_on":["guard/attribute/price"],"dice":"1d20 adv","difficulty":10}],"timeline_append":[{"summary":"Paid the toll."}],"world":[{"id":"toll","known_by":["ila","guard"],"op":"fact","text":"The toll is five."}]},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"d6c698f75d1ecc4d81596803679aa8a69b6adf309a013cd4de6bd2062c86639a","prior_state_head":"state:c64aeb2853f1bff33dfea6c3982d563c178931bffcf761e78716b33987139d4b","resulting_state_head":"state:ec35c54cabadb9d3d008843132f6af77b56fffd48618fe961587a8b8f9ab63fe","source_references":[],"turn_id":"buy","validation_receipt":{"character":"ila","checks":["delta_shape","player_sovereignty","player_consent","first_establishment","provenance","overdraft","chronology","sealed_leak"],"commitments":{"opening":"d39796f221d4f4fe0db2f401ab962d709b2a54a6b657f2ec8137b8e7f470757b","rows":[]},"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"narration":"He nods.","rolls":[{"dice":"1d20 adv","difficulty":10,"faces":[[20,5],[20,16]],"first":0,"shown":"2d20kh1 (~5~, 16) = 16","success":true,"total":16}],"ruled_by":"a model","seat":"seat-96257c9f74e9","status":"PASS"}}', '"2027-01-04T05:04:44+00:00"', '{"delta":{"source_references":["CANARY-id"]},"given":"5ef49d0d11f7980de4c06faaff592fd7f539674087d6cdc82b46233ff59475d0","salt":"5d813366b327b805d5ff9e43c8d0ac6acc5e6c1e94da9e6108b4d80ea96efe5d"}', '[{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"condition":{},"location":"Camp","notes":[],"phase":"Narrative","provenance":"EXACT","resources":{"coin":120}},"id":"status","kind":"status"},{"id":"guard/attribute/price","kind":"value"},{"id":"toll","kind":"fact"},{"id":"ila/knowledge/toll","kind":"value"},{"id":"guard/knowledge/toll","kind":"value"},{"id":"ledger:buy:from:0","kind":"ledger"},{"id":"ledger:buy:to:0","kind":"ledger"},{"id":"event:buy:0","kind":"timeline"},{"id":"recap:buy:0","kind":"recap"}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 8, '"4f8c974a-daaa-45fa-bffa-9f74e7a30b04"', '0d059b9d19c2e49fd6aeabe216d2981c98c929da878d0849f8d5092bed242300', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":20},"campaign_time_before":{"axis":"campaign","elapsed_minutes":20},"committed":true,"declaration":"/roll 2d6","domain_delta":{"rolls":[{"dice":"2d6","faces":[3,4]}]},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"389bdc1ea5dd84c4ad96c5c16024a84d90ec1ea2160f544be3ca987333c50d73","prior_state_head":"state:ec35c54cabadb9d3d008843132f6af77b56fffd48618fe961587a8b8f9ab63fe","resulting_state_head":"state:06e35ff34f141cd5ff521e939dbe159749f229f37597e39a84cca07c99d5bd8d","source_references":[],"turn_id":"4f8c974a-daaa-45fa-bffa-9f74e7a30b04","validation_receipt":{"character":"bram","checks":["delta_shape","player_sovereignty","chronology","sealed_leak"],"contract":"1.1","engine":"turnkeeper","entered_by":"player","format":1,"rolls":[{"dice":"2d6","faces":[[6,3],[6,4]],"physical":true,"shown":"2d6 (3, 4) = 7","total":7}],"seat":"seat-91429d875b19","status":"PASS"}}', '"2027-01-04T05:04:44+00:00"', NULL, '[]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 9, '"slip"', '5259fd9bc5802e9d04eb3b79dd9b3593cb8d8f8da7810e300b2035502ce2ee75', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":20},"campaign_time_before":{"axis":"campaign","elapsed_minutes":20},"committed":true,"declaration":"I look around.","domain_delta":{"recap_append":"Wrong."},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"0d059b9d19c2e49fd6aeabe216d2981c98c929da878d0849f8d5092bed242300","prior_state_head":"state:06e35ff34f141cd5ff521e939dbe159749f229f37597e39a84cca07c99d5bd8d","resulting_state_head":"state:82f8404f0a06e763f82a5df4db228faca303fcc74160b9864155e310e00156bc","source_references":[],"turn_id":"slip","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"commitments":{"opening":"115b8a984cf47f22d05a6022e6a8747f74b2535c40f966d333efdb6903cb0753","rows":["28658b75a908c9d7c5bb9656934f6a1bb38cc1c5fe5b4dbaa03d4a6f93e6825e","f3b567508015cb156398936477c333c36ed66e84098513a76cc87377c790c178"]},"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"status":"PASS"}}', '"2027-01-04T05:04:44+00:00"', '{"delta":{"recap_append":"CANARY-13","seal":[{"payload":"CANARY-12","scope":"world","sealed_id":"CANARY-id"}]},"given":"3cfc311b93229d55a5b96a93450df7753e377979dd48f4c235d01d88d55662e9","salt":"0c2d8681c6d09385219337d6234214da10f0a82859a7d5174be6c945b61fbbee"}', '[{"id":"recap:slip:0","kind":"recap"},{"id":"recap:slip:sealed:0","kind":"recap","sealed":true},{"body":{"payload":{"CANARY-key":"CANARY-4"},"scope":"CANARY-scope"},"id":"CANARY-id","kind":"secret","older":[["canaryterm",5],["canary4",5]],"sealed":true,"terms":["CANARY-term"]}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 10, '"undo"', '2ed03ed4a8a614a35019ae2be740266251ba2701b70d2c621cc022a8f78ef5c6', '{"campaign_time_after":{"axis":"campaign","elapsed_minutes":20},"campaign_time_before":{"axis":"campaign","elapsed_minutes":20},"committed":true,"declaration":"I look around.","domain_delta":{"undo":{"reason":"Wrong table."}},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"5259fd9bc5802e9d04eb3b79dd9b3593cb8d8f8da7810e300b2035502ce2ee75","prior_state_head":"state:82f8404f0a06e763f82a5df4db228faca303fcc74160b9864155e310e00156bc","resulting_state_head":"state:ad86e704413fe660e6e0da0b5daa4c6bd2a8150d619601eb0eb47ac526284d12","source_references":[],"turn_id":"undo","validation_receipt":{"checks":["delta_shape","player_sovereignty","sealed_leak"],"commitments":{"opening":"68b34239fd3a32e5cdc3d6706bed9fcf08ed1f303ae1e024c35284e851dc5069","rows":["28a1faf3bc94bbd25bcf3cf585e544bcc75c1935d0890261cc04ac736f3843bc"]},"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"restored":[{"id":"recap:slip:0","kind":"recap"}],"status":"PASS","undone":["slip"]}}', '"2027-01-04T05:04:44+00:00"', '{"delta":{},"given":"ace32492df8e88c231c6ec57b6ca5f7ab02502a9bc047df9fdae202228ebf6d7","restored":[{"id":"recap:slip:sealed:0","kind":"recap"},{"body":{"payload":{"CANARY-key":"CANARY-4"},"scope":"CANARY-scope"},"id":"CANARY-id","kind":"secret","older":[["canaryterm",5],["canary4",5]],"terms":["CANARY-term"]}],"salt":"3c9b9ea3fce729989b59c5709e41499151fc086e8f10769305b2f22a73efeb35"}', '[{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":20},"provenance":"EXACT","text":"Wrong."},"id":"recap:slip:0","kind":"recap","position":4304404480},{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":20},"provenance":"SEALED","text":"CANARY-13"},"id":"recap:slip:sealed:0","kind":"recap","older":[["recapslipsealed0",9]],"position":4304928768,"sealed":true,"terms":[]},{"body":{"payload":"CANARY-12","scope":"world"},"id":"CANARY-id","kind":"secret","older":[["canaryterm",5],["canary12",9]],"sealed":true,"terms":["CANARY-term"]}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 11, '"show"', '48a655eda9018d5f5e44aabb58da30ee6a064f6dc469745293df617eb12fd9c2', '{"campaign_time_after":{"axis":"dream","elapsed_minutes":0},"campaign_time_before":{"axis":"campaign","elapsed_minutes":20},"committed":true,"declaration":"I look around.","domain_delta":{"reveal":["told","theft","books/atlas.md"]},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"2ed03ed4a8a614a35019ae2be740266251ba2701b70d2c621cc022a8f78ef5c6","prior_state_head":"state:ad86e704413fe660e6e0da0b5daa4c6bd2a8150d619601eb0eb47ac526284d12","resulting_state_head":"state:2166bd2f17eb9f96d8747e9c55b192a8c48f323aa5c6706121db3a00ced2b0f6","source_references":[],"turn_id":"show","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"opened":[{"body":{"payload":"The ford is passable at dusk.","scope":"world"},"id":"told","kind":"secret","salt":"279fecf22bb138cfb31871e04dce912eab1cbe5b1b227bdaf1e49b52a9fdae67","sealed_at":0},{"body":{"account":"coin","amount":-2.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"memo":"A cutpurse","provenance":"SEALED","unit":"coin"},"id":"theft","kind":"ledger","salt":"06b5ab43577321614b7b6261bf95429bd849e0ff6ff13689bf7d17e800924768","sealed_at":5},{"body":{"sha256":"f6418def44f9855e66d0f2b05e8488bc77f92b51962aad887557b43c34ba7473"},"id":"books/atlas.md","kind":"file","salt":"a0aa455ebaaa7fbf75dd11d7bdefa13dea447b9d6f866ab8c9e094767356c92a","sealed_at":3}],"status":"PASS"}}', '"2027-01-04T05:04:44+00:00"', NULL, '[{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":20},"condition":{},"location":"Camp","notes":[],"phase":"Narrative","provenance":"EXACT","resources":{"coin":120}},"id":"status","kind":"status"},{"id":"\"campaign\"","kind":"axis"}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 12, '"42c074b6-e42b-4bbd-a0a7-d1a968fde54d"', '6ab75d639181478405eadf8808731f235bf01c54ceba9403952804e8e4111e11', '{"campaign_time_after":{"axis":"dream","elapsed_minutes":0},"campaign_time_before":{"axis":"dream","elapsed_minutes":0},"committed":true,"declaration":"/book","domain_delta":{"files":[{"path":"books/atlas.md","sha256":"5d8687d3c1ba5bbc927c81d55bcdf7328dae709c64332734bf41f7f6eee34f76"}]},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"48a655eda9018d5f5e44aabb58da30ee6a064f6dc469745293df617eb12fd9c2","prior_state_head":"state:2166bd2f17eb9f96d8747e9c55b192a8c48f323aa5c6706121db3a00ced2b0f6","resulting_state_head":"state:2e23b3cde7b36260702e802a36f2252ab373a0e17c03f3b31c9770b43947cd51","source_references":[],"turn_id":"42c074b6-e42b-4bbd-a0a7-d1a968fde54d","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"status":"PASS"}}', '"2027-01-04T05:04:44+00:00"', NULL, '[{"body":{"sha256":"f6418def44f9855e66d0f2b05e8488bc77f92b51962aad887557b43c34ba7473"},"id":"books/atlas.md","kind":"file"}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 13, '"mend"', '554d3f526734bfb939d579b73310cdc36ff4555794b9f949f05f5d8032b7e93f', '{"campaign_time_after":{"axis":"dream","elapsed_minutes":0},"campaign_time_before":{"axis":"dream","elapsed_minutes":0},"committed":true,"declaration":"I look around.","domain_delta":{"correction":{"amend":[{"id":"recap:buy:0","kind":"recap","text":"They paid up."}],"reason":"Spelling."}},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"6ab75d639181478405eadf8808731f235bf01c54ceba9403952804e8e4111e11","prior_state_head":"state:2e23b3cde7b36260702e802a36f2252ab373a0e17c03f3b31c9770b43947cd51","resulting_state_head":"state:5d10db922445845d00741257ed2fd830788101d665201ec92f840ff3d8dd8673","source_references":[],"turn_id":"mend","validation_receipt":{"checks":["delta_shape","player_sovereignty","provenance","sealed_leak"],"commitments":{"opening":"c33d8981fd9adf4f9e9df929b20b2acf15c667149e06220e29cba3acffa41a2b","rows":["c8e294c697520bb83299f38d47d5ba415e94feb5db903bcbbab51cd196e25862"]},"contract":"1.1","engine":"turnkeeper","entered_by":"operator","format":1,"status":"PASS"}}', '"2027-01-04T05:04:44+00:00"', '{"delta":{"amend":[{"id":"recap:hide:sealed:0","kind":"recap","text":"CANARY-14"}]},"given":"0bbd5c3d147d80fcf4f508a47a9f77f63206427ac0f5fc8e5733e902246fe01e","salt":"79038ce857678077c52263ade0bcfccaad89ab853c2fd84c91a0d69a999ed976"}', '[{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"provenance":"EXACT","text":"They paid."},"id":"recap:buy:0","kind":"recap","position":4302307335},{"body":{"campaign_time":{"axis":"campaign","elapsed_minutes":0},"provenance":"SEALED","text":"CANARY-10"},"id":"recap:hide:sealed:0","kind":"recap","older":[["recaphidesealed0",5]],"position":4300734474,"sealed":true,"terms":[]}]', NULL);
INSERT INTO public.transaction_log VALUES ('2f4e19c2-8622-4399-87b3-5449a865bdb1', 14, '"73fc86e0-d7c2-41fe-85e9-6313a7df2aba"', 'a70df8edd30c35911d90ae098fbc4ee8af0a8eff4fa293006eb70ff9b9c0c045', '{"campaign_time_after":{"axis":"dream","elapsed_minutes":0},"campaign_time_before":{"axis":"dream","elapsed_minutes":0},"committed":true,"declaration":"/seed","domain_delta":{"rotate_seed":true},"phase_after":"Narrative","phase_before":"Narrative","previous_transaction_hash":"554d3f526734bfb939d579b73310cdc36ff4555794b9f949f05f5d8032b7e93f","prior_state_head":"state:5d10db922445845d00741257ed2fd830788101d665201ec92f840ff3d8dd8673","resulting_state_head":"state:804bebe351301de21fd20691b09bca467b3261756e5a0d5efdad22251ab89985","source_references":[],"turn_id":"73fc86e0-d7c2-41fe-85e9-6313a7df2aba","validation_receipt":{"character":"ila","checks":["delta_shape","player_sovereignty","provenance","chronology","sealed_leak"],"contract":"1.1","engine":"turnkeeper","entered_by":"player","format":1,"seat":"seat-96257c9f74e9","seed":{"commitment":"7f52144956942c4411c1badc3c6b2e36d0fc2942f05f79b16c360e576cf08ca2","published":"6a29995d2fd7ee837b0c309b8eef8ebb284f84cefaf5f4d05678f95d446dc304"},"status":"PASS"}}', '"2027-01-04T05:04:44+00:00"', NULL, '[]', NULL);
SELECT pg_catalog.setval('drizzle.__drizzle_migrations_id_seq', 3, true);
SELECT pg_catalog.setval('public.passage_id_seq', 1, false);
ALTER TABLE ONLY drizzle.__drizzle_migrations
    ADD CONSTRAINT __drizzle_migrations_pkey PRIMARY KEY (id);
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
ALTER TABLE ONLY public.outlet
    ADD CONSTRAINT outlet_pkey PRIMARY KEY (id);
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
CREATE INDEX discord_placeholder_open ON public.discord_placeholder USING btree (outlet_id) WHERE (NOT ended);
CREATE INDEX inbox_aside ON public.inbox USING btree (campaign_id, attempt) WHERE (status = ANY (ARRAY['GATHERED'::text, 'PAUSED'::text, 'HELD'::text]));
CREATE INDEX inbox_failed ON public.inbox USING btree (accepted_at) WHERE (status = 'FAILED'::text);
CREATE INDEX inbox_waiting ON public.inbox USING btree (campaign_id, seq) WHERE (status = 'QUEUED'::text);
CREATE INDEX invite_campaign ON public.invite USING btree (campaign_id);
CREATE INDEX job_finished ON public.job USING btree (finished_at);
CREATE INDEX outlet_campaign ON public.outlet USING btree (campaign_id);
CREATE INDEX passage_origin ON public.passage USING btree (campaign_id, origin);
CREATE INDEX session_expiry ON public.session USING btree (expires_at);
CREATE INDEX session_token ON public.session USING btree (token_hash);
CREATE INDEX story_row_order ON public.story_row USING btree (campaign_id, sealed, kind, "position");
CREATE INDEX team_run_campaign ON public.team_run USING btree (campaign_id, created_at);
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
