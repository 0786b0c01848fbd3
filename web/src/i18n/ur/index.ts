/** The Urdu was written by a model, and no native speaker has reviewed it. */

import { app } from "./app";
import { conversation } from "./conversation";
import { memory } from "./memory";
import { outside } from "./outside";
import { pipelines } from "./pipelines";
import { settings } from "./settings";
import { studio } from "./studio";

export const ur = { ...app, ...conversation, ...memory, ...outside, ...pipelines, ...settings, ...studio };
