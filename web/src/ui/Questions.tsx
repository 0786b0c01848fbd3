/** An agent's questions: as a form while they wait, and with their answers afterwards. */

import { t } from "i18next";
import { useId, useState } from "react";
import { useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Answer, Question } from "@/api/types";
import { Button } from "./Button";
import { Choice } from "./fields";
import { Form } from "./Form";
import { Failure } from "./states";

interface Reply {
  selected: string[];
  text: string;
}

const BLANK: Reply = { selected: [], text: "" };

/** What has been filled in, by request. A conversation drops its rows as they scroll away, and a form with them. */
const unsent = new Map<string, Reply[]>();

const toAnswer = ({ selected, text }: Reply): Answer => ({
  selected: selected.length > 0 ? selected : undefined,
  text: text.trim() || undefined,
});

export function QuestionForm({ id, questions }: { id: string; questions: Question[] }) {
  const canDecide = useCan().decide;
  const [replies, setReplies] = useState(() => unsent.get(id) ?? questions.map(() => BLANK));
  const answer = useWrite("approval.answer");
  const decline = useWrite("approval.decide");
  const answers = replies.map(toAnswer);

  const change = (index: number, reply: Reply) => {
    const next = replies.with(index, reply);
    unsent.set(id, next);
    setReplies(next);
  };

  return (
    <Form onSubmit={() => answer.mutate({ approval_id: id, answers })}>
      {questions.map((question, index) => (
        <fieldset key={index} disabled={!canDecide}>
          <legend dir="auto">{question.question}</legend>
          <Choices question={question} reply={replies[index] ?? BLANK} onChange={(reply) => change(index, reply)} />
        </fieldset>
      ))}
      <Failure error={answer.error ?? decline.error} />
      <div className="actions" hidden={!canDecide}>
        <Button busy={decline.isPending} onClick={() => decline.mutate({ approval_id: id, decision: "reject" })}>
          {t("request.decline")}
        </Button>
        <Button
          type="submit"
          variant="primary"
          busy={answer.isPending}
          disabled={answers.some((it) => !it.selected && !it.text)}
        >
          {t("request.answer")}
        </Button>
      </div>
    </Form>
  );
}

function Choices({ question, reply, onChange }: { question: Question; reply: Reply; onChange: (it: Reply) => void }) {
  const name = useId();
  const options = question.options ?? [];
  const textLabel = t(options.length > 0 ? "request.otherAnswer" : "request.yourAnswer");

  const toggle = (option: string) => {
    if (!question.multi_select) return [option];
    return options.filter((it) => reply.selected.includes(it) !== (it === option));
  };

  return (
    <div className="stack tight">
      {options.map((option) => (
        <Choice
          key={option}
          className="option"
          type={question.multi_select ? "checkbox" : "radio"}
          name={name}
          checked={reply.selected.includes(option)}
          onChange={() => onChange({ ...reply, selected: toggle(option) })}
        >
          <span dir="auto">{option}</span>
        </Choice>
      ))}
      {(options.length === 0 || question.allow_free_text) && (
        <input
          className="input"
          dir="auto"
          aria-label={textLabel}
          placeholder={textLabel}
          value={reply.text}
          onChange={(event) => onChange({ ...reply, text: event.target.value })}
        />
      )}
    </div>
  );
}

export function Answers({ questions, answers }: { questions: Question[]; answers: Answer[] }) {
  return questions.map(({ question }, index) => (
    <div key={index}>
      <p className="muted" dir="auto">
        {question}
      </p>
      <p dir="auto">{[answers[index]?.selected, answers[index]?.text].flat().filter(Boolean).join(" · ")}</p>
    </div>
  ));
}
