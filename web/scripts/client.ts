import { writeFileSync } from "node:fs";
import { generateSchema, SCHEMA_FILE } from "./schema";

writeFileSync(SCHEMA_FILE, await generateSchema());
