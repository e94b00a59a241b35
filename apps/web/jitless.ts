import { config } from "zod";

// Zod would otherwise try `new Function`, which the content security policy reports. This must run before any shape is made.
config({ jitless: true });
