import { app } from "./app";
import { conversation } from "./conversation";
import { memory } from "./memory";
import { pipelines } from "./pipelines";
import { settings } from "./settings";
import { studio } from "./studio";

export const en = { ...app, ...conversation, ...memory, ...pipelines, ...settings, ...studio };
