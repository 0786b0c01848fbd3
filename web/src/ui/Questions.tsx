/** An agent's questions: as a form while they wait, and with their answers afterwards. */

import { t } from "i18next";
import { useId } from "react";
import { useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Answer, Question } from "@/api/types";
import { Button } from "./Button";
import { Choice } from "./fields";
import { Form } from "./Form";
import { Failure } from "./states";
import { type Reply, useUnsent } from "./unsent";

const BLANK: Reply = { selected: [], text: "" };

const toAnswer = ({ selected, text }: Reply): Answer => ({
  selected: selected.length > 0 ? selected : undefined,
  text: text.trim() || undefined,
});

export function QuestionForm({ id, questions }: { id: string; questions: Question[] }) {
  const canDecide = useCan().decide;
  const { unsent, set, send } = useUnsent(id);
  const replies = unsent?.replies ?? questions.map(() => BLANK);
  const answer = useWrite("approval.answer");
  const decline = useWrite("approval.decide");
  const answers = replies.map(toAnswer);

  const change = (index: number, reply: Reply) => set({ replies: replies.with(index, reply) });
  // A refusal is shown under the form.
  const settle = (decide: () => Promise<unknown>) => void send(decide).catch(() => {});

  return (
    <Form keepsDraft={false} onSubmit={() => settle(() => answer.mutateAsync({ approval_id: id, answers }))}>
      {questions.map((question, index) => (
        <fieldset key={index} disabled={!canDecide}>
          <legend dir="auto">{question.question}</legend>
          <Choices question={question} reply={replies[index] ?? BLANK} onChange={(reply) => change(index, reply)} />
        </fieldset>
      ))}
      <Failure error={answer.error ?? decline.error} />
      <div className="actions" hidden={!canDecide}>
        <Button
          busy={decline.isPending}
          onClick={() => settle(() => decline.mutateAsync({ approval_id: id, decision: "reject" }))}
        >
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

  // Where there is one answer, an option and the person's own words each take the place of the other.
  const toggle = (option: string): Reply =>
    question.multi_select
      ? { ...reply, selected: options.filter((it) => reply.selected.includes(it) !== (it === option)) }
      : { selected: [option], text: "" };
  const write = (text: string): Reply => ({ selected: question.multi_select ? reply.selected : [], text });

  return (
    <div className="stack tight">
      {options.map((option) => (
        <Choice
          key={option}
          className="option"
          type={question.multi_select ? "checkbox" : "radio"}
          name={name}
          checked={reply.selected.includes(option)}
          onChange={() => onChange(toggle(option))}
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
          onChange={(event) => onChange(write(event.target.value))}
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
