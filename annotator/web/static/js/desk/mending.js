// Mending a sentence boundary or a missed citation, undoing that, or reporting what is wrong.

import { request } from "./api.js";
import { button, byId, element, fill } from "./elements.js";
import { complain, notice, onSubmit, say } from "./messages.js";
import { codePoints } from "./offsets.js";
import { localId, referenceText } from "./paper.js";
import { saveAll } from "./saving.js";

const clipped = (text, length) => (codePoints(text) > length ? `${[...text].slice(0, length).join("")}…` : text);

// Read at once, since going to the unit in the address clears the state.
const justMended = history.state?.mended;

export function mendCommands(labelling, news, outbox) {
  const { cursor } = labelling;
  const dialog = byId("mend");
  const form = dialog.querySelector("form");
  let references;
  let sentence;
  let sending = false; // also while the page loads again

  function open() {
    if (!labelling.editable) return say("This paper is not open for labelling.", "warning");
    form.reset();
    const { paper } = cursor;
    references = [...paper.references.values()];
    // A missed citation is no unit, so it may be in a sentence on which the cursor cannot stand.
    const choices = paper.kind === "citation" ? [...paper.sentences.values()] : [cursor.unit.sentence];
    fill(byId("mend-which"), choices.map((each) => new Option(clipped(each.text, 90), each.id)));
    byId("mend-which").value = (cursor.pointed ?? cursor.unit.sentence).id;
    byId("mend-which").parentElement.hidden = choices.length === 1;
    fill(byId("mend-reference"), new Option("Not in the list", ""), references.map((each) => new Option(clipped(referenceText(each), 90), each.id)));
    listOwnMends();
    chooseSentence();
    showKind();
    return dialog.showModal();
  }

  const undoable = () => news.latest.mends.filter((each) => each.can_undo);

  function listOwnMends() {
    const line = ({ id, summary, text }) => {
      const undoButton = button("", () => undo(id, (reason) => complain(dialog, reason)), "Undo");
      undoButton.ariaLabel = `Undo: ${summary}`;
      return element("p", { className: "row" }, element("span", { className: "grow" }, `${summary}: `, element("bdi", {}, clipped(text, 45))), undoButton);
    };
    fill(byId("mend-made").lastElementChild, undoable().reverse().map(line));
    byId("mend-made").hidden = !undoable().length;
  }

  /** A mend loads the page again, which then offers to undo it. */
  function offerUndo() {
    const made = undoable().find((each) => each.id === justMended);
    if (!made) return;
    history.replaceState(null, "");
    const undoButton = button("", () => undo(made.id, (reason) => notice("mended", reason, "error")), "Undo the mend");
    notice("mended", "The text is mended for everyone.", "good", undoButton, button("plain", () => notice("mended"), "Close"));
  }

  function undo(mend, onError) {
    if (!sending) send({ kind: "undo", mend }).catch((error) => onError(error.message));
  }

  async function send(edit, note = "") {
    sending = true;
    try {
      await saveAll(outbox);
      show(await request("mends", { paper: cursor.paper.id, edit, note }));
    } catch (error) {
      sending = false;
      throw error;
    }
  }

  function show({ id, status, created }) {
    if (status === "applied") {
      const made = created.map(localId).find((key) => key[0] === cursor.paper.kind[0]);
      history.replaceState({ mended: id }, "", made && `#${made}`);
      location.reload();
      return;
    }
    sending = false;
    dialog.close();
    notice("mended");
    say(status === "proposed" ? "Proposed. The text changes once the lead approves." : "Reported to the lead.");
    news.refresh();
  }

  function chooseSentence() {
    sentence = cursor.paper.sentences.get(byId("mend-which").value);
    const { text } = sentence;
    byId("mend-sentence").textContent = text;
    const starts = [...text.matchAll(/(?<=\s)\S|(?<=[.?!]\d*)\p{Lu}|(?<=[。？！])./gu)].map((match) => match.index);
    const likely = starts.find((at) => /[.?!。？！]\S{0,8}\s*$/.test(text.slice(0, at)) && /^[^\p{Ll}\d(]/u.test(text.slice(at)));
    fill(byId("mend-at"), starts.map((at) => new Option(clipped(text.slice(at), 60), codePoints(text.slice(0, at)), false, at === likely)));
  }

  function showKind() {
    const kind = form.elements.kind.value;
    for (const each of form.querySelectorAll("[data-kind]")) each.hidden = each.dataset.kind !== kind;
    byId("mend-note").required = kind === "report";
    let [action, effect] = ["Mend", "The text changes at once, for everyone. Labels on it are kept for review, and you can undo it."];
    if (kind === "add_citation") effect = "The citation is added at once, for everyone.";
    if (news.latest.needs_approval) [action, effect] = ["Propose", "Others label this paper too, so the lead approves each change."];
    if (kind === "report") [action, effect] = ["Report", "Nothing changes until the lead mends it."];
    byId("confirm-mend").textContent = action;
    byId("mend-effect").textContent = effect;
  }

  /** The first place with these words that is not a citation already. */
  function typedSpan() {
    const words = byId("mend-words").value.normalize("NFC").trim();
    const spans = [];
    for (let at = words ? sentence.text.indexOf(words) : -1; at >= 0; at = sentence.text.indexOf(words, at + 1)) {
      const start = codePoints(sentence.text.slice(0, at));
      spans.push({ start, end: start + codePoints(words) });
    }
    if (!spans.length) throw new Error("Give the citation's words just as they stand in the sentence. You can select them above.");
    return spans.find(({ start, end }) => !sentence.citations.some((each) => each.start < end && start < each.end)) ?? spans[0];
  }

  function guessReference() {
    const words = byId("mend-words").value;
    const terms = words.match(/[\p{L}\p{N}]+/gu) ?? [];
    const fits = ({ authors, year, label }) => (authors[0] && words.includes(authors[0]) ? 1 + terms.includes(year) : Number(terms.length === 1 && terms[0] === label));
    byId("mend-reference").value = references.filter(fits).sort((a, b) => fits(b) - fits(a))[0]?.id ?? "";
  }

  const details = {
    split: () => ({ at: Number(byId("mend-at").value) }),
    join: () => ({}),
    add_citation: () => ({ ...typedSpan(), reference: byId("mend-reference").value || null, citation_kind: byId("mend-name").checked ? "name" : "formal" }),
    report: () => ({ unit: sentence === cursor.unit.sentence ? cursor.unit.id : sentence.id }),
  };

  byId("mend-which").addEventListener("change", chooseSentence);
  byId("mend-words").addEventListener("input", guessReference);
  byId("mend-sentence").addEventListener("mouseup", () => {
    if (getSelection().isCollapsed) return;
    byId("mend-words").value = getSelection().toString().trim();
    guessReference();
  });
  form.addEventListener("change", showKind);
  onSubmit(dialog, async () => {
    const kind = form.elements.kind.value;
    if (!sending) await send({ kind, sentence: sentence.id, ...details[kind]() }, byId("mend-note").value);
  });
  offerUndo();
  return [{ name: "mend", group: "The lead", does: "Mend or report the text", keys: ["shift+m"], run: open }];
}
