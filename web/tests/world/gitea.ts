/** A little of Gitea's API, for one repository. A test changes its fields to play the people and the CI. */

import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { git } from "./workspace";

export const FORGE_TOKEN = "dummy-right-token";

const NAQSHA = { id: 1, login: "naqsha-bot" };
const REVIEWER = { id: 2, login: "amina" };

type Reply = [status: number, body: unknown];
type Fields = Record<string, unknown>;

interface Pull extends Fields {
  number: number;
  state: string;
  head: { label: string };
}

export class Gitea {
  pulls: Pull[] = [];
  /** What CI says of every commit. */
  statuses: { status: string; context: string; description?: string }[] = [];
  private readonly comments: Fields[] = [];

  constructor(
    private readonly folder: string,
    /** The repository's, for git. */
    readonly url: string,
  ) {}

  /** Someone who may write comments on the first pull request. */
  review(body: string) {
    this.addComment(body, REVIEWER);
  }

  /** `route` is the part of the path after the repository's name. */
  async answer(request: IncomingMessage, [route, ...rest]: string[]): Promise<Reply> {
    if (request.headers.authorization !== `Bearer ${FORGE_TOKEN}`) return [401, { message: "unknown token" }];
    const sent = request.method === "GET" ? undefined : ((await json(request)) as Record<string, string>);
    switch (route) {
      case undefined:
        return [200, { default_branch: "main" }];
      case "branches":
        return [200, { commit: { id: this.tipOf(decodeURIComponent(rest.join("/"))) } }];
      case "collaborators":
        return [200, { permission: "write" }];
      case "commits":
        return [200, { total_count: this.statuses.length, statuses: this.statuses }];
      case "issues":
        if (rest[1] !== "comments") return [200, []];
        return sent ? [201, this.addComment(sent.body!, NAQSHA)] : [200, this.comments];
      case "pulls":
        return this.answerForPulls(rest, sent);
      default:
        return [404, {}];
    }
  }

  private answerForPulls([number, part]: string[], sent?: Record<string, string>): Reply {
    if (part) return [200, []];
    if (!number) return sent ? [201, this.shown(this.open(sent))] : [200, this.pulls.map((it) => this.shown(it))];
    const pull = this.pulls[Number(number) - 1];
    return pull ? [200, this.shown(Object.assign(pull, sent))] : [404, {}];
  }

  private open({ head, base, title, body }: Record<string, string>) {
    const number = this.pulls.length + 1;
    const pull = {
      number,
      state: "open",
      html_url: `https://forge.example/${number}`,
      title,
      body,
      user: NAQSHA,
      head: { label: head! },
      base: { ref: base },
    };
    this.pulls.push(pull);
    return pull;
  }

  private shown(pull: Pull) {
    const head = { ...pull.head, sha: this.tipOf(pull.head.label) };
    return { ...pull, head, draft: String(pull.title).startsWith("WIP:") };
  }

  private addComment(body: string, user: typeof NAQSHA) {
    const comment = { id: this.comments.length + 1, body, user, created_at: new Date().toISOString() };
    this.comments.push(comment);
    for (const pull of this.pulls) pull.updated_at = comment.created_at;
    return comment;
  }

  private tipOf = (branch: string) => git(this.folder, "rev-parse", branch).trim();
}
