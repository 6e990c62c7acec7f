import { json, withQuery } from "../api.js";
import { element, fill } from "../dom.js";
import { count } from "../format.js";
import { field, fieldGrid, input, select, valuesOf } from "../forms.js";
import { fitsFields, policyFields, policyOf } from "../policy/fields.js";
import { sentenceSoon } from "../policy/words.js";
import { action, announce, note, row } from "../widgets.js";

/** @import { Child } from "../dom.js" */
/** @import { Policy } from "../types.js" */
/** @import { Choice, Notice, NoticeText } from "../subject/choices.js" */

/**
 * @template Value
 * @typedef {{ node: HTMLElement, read: () => Value }} Part
 */

/**
 * A notice as a form. It can be published only once it has been shown what that would do.
 * @param {string} path
 * @param {Notice | undefined} notice
 * @param {string} match the tag of the version that it is to replace
 * @param {() => unknown} published
 */
export function noticeEditor(path, notice, match, published) {
  const outcome = element("div", { class: "stack", "aria-live": "polite" });
  let edits = 0;
  const edited = () => {
    edits++;
    fill(outcome);
  };
  const languages = parts(notice ? Object.entries(notice.texts) : [undefined], languagePart, "language", edited);
  const tags = () => [
    ...new Set(
      languages
        .read()
        .map(([tag]) => tag)
        .filter(Boolean),
    ),
  ];
  const choices = parts(
    notice ? Object.entries(notice.choices) : [undefined],
    (choice) => choicePart(choice, tags, languages.node, edited),
    "choice",
    edited,
  );
  const age = input("minimumAge", { type: "number", min: 1, max: 25, value: notice?.minimumAge });
  const editor = element(
    "div",
    { class: "stack" },
    languages.node,
    choices.node,
    fieldGrid(field("Minimum age to consent alone (optional)", age)),
  );
  editor.addEventListener("input", edited);
  const preview = async () => {
    if (![...editor.querySelectorAll("form")].every((form) => form.reportValidity())) {
      return;
    }
    const asked = edits;
    const body = {
      texts: distinct(languages.read(), "language"),
      choices: distinct(choices.read(), "choice"),
      minimumAge: Number(age.value) || undefined,
    };
    /** @type {{ changed: boolean, wider: string[], outdated: number, warnings: { warning: string }[] }} */
    const { changed, wider, outdated, warnings } = await json(withQuery(path, { dryRun: "true" }), {
      method: "PUT",
      body,
      match,
    });
    const publish = async () => {
      await json(path, { method: "PUT", body, match });
      announce("The version is published.");
      await published();
    };
    const effect = wider.length
      ? `Wider than before: ${wider.join(", ")}. That outdates ${count(outdated, "person", "people")}. They keep what they gave, and are asked again.`
      : "No choice gets wider, so nobody is outdated.";
    if (asked === edits) {
      fill(
        outcome,
        element("p", { class: "grounds" }, changed ? effect : "Nothing has changed."),
        warnings.map(({ warning }) => note(warning)),
        changed && row(action("Publish", publish, "primary")),
      );
      outcome.scrollIntoView({ block: "nearest" });
    }
  };
  return element("div", { class: "stack" }, editor, row(action("Preview", preview, "primary")), outcome);
}

/**
 * @template Value
 * @param {[string, Value][]} entries
 * @param {string} what
 */
function distinct(entries, what) {
  if (new Set(entries.map(([key]) => key)).size < entries.length) {
    throw new Error(`Each ${what} can be there only once.`);
  }
  return Object.fromEntries(entries);
}

/**
 * A list of like parts, which can be added and removed.
 * @template Value
 * @param {(Value | undefined)[]} values
 * @param {(value: Value | undefined) => Part<Value>} make
 * @param {string} what
 * @param {() => void} edited
 * @returns {Part<Value[]>}
 */
function parts(values, make, what, edited) {
  /** @type {Set<Part<Value>>} */
  const all = new Set();
  const list = element("div", { class: "stack" });
  const add = (/** @type {Value | undefined} */ value) => {
    const part = make(value);
    const remove = action(`Remove this ${what}`, () => {
      all.delete(part);
      box.remove();
      list.dispatchEvent(new Event("input", { bubbles: true }));
    });
    remove.className = "quiet";
    const box = element("fieldset", { class: "stack" }, element("legend", {}, `A ${what}`), part.node, row(remove));
    all.add(part);
    list.append(box);
    edited();
  };
  values.forEach(add);
  return {
    node: element("div", { class: "stack" }, list, row(action(`Add a ${what}`, () => add(undefined)))),
    read: () => [...all].map((part) => part.read()),
  };
}

/** @param {...(Child | Child[])} content */
function fields(...content) {
  const form = element("form", { class: "stack" }, ...content);
  form.addEventListener("submit", (event) => event.preventDefault());
  return form;
}

/**
 * @param {string} name
 * @param {string | undefined} value
 * @param {number} rows
 */
function text(name, value, rows) {
  return element("textarea", { name, rows, required: true }, value);
}

/**
 * @param {[string, NoticeText] | undefined} entry
 * @returns {Part<[string, NoticeText]>}
 */
function languagePart(entry) {
  const [tag, texts] = entry ?? [];
  const node = fields(
    fieldGrid(
      field("Language, such as en", input("tag", { required: true, value: tag })),
      field("Title", input("title", { required: true, value: texts?.title })),
    ),
    field("Text", text("body", texts?.body, 4)),
    field("How to withdraw", text("howToWithdraw", texts?.howToWithdraw, 2)),
  );
  return {
    node,
    read: () => {
      const { tag: language, title, body, howToWithdraw } = valuesOf(node);
      return [language, { title, body, howToWithdraw }];
    },
  };
}

/**
 * @param {[string, Choice] | undefined} entry
 * @param {() => string[]} tags the notice's languages
 * @param {HTMLElement} languages where those are edited
 * @param {() => void} edited
 * @returns {Part<[string, Choice]>}
 */
function choicePart(entry, tags, languages, edited) {
  const [name, choice] = entry ?? [];
  const { consentMode, tcf, gpc } = choice?.signals ?? {};
  const written = { ...choice?.texts };
  const labels = element("div", { class: "stack" });
  const showLabels = () =>
    fill(
      labels,
      tags().map((tag) => {
        const box = text(`text ${tag}`, written[tag], 1);
        box.addEventListener("input", () => (written[tag] = box.value));
        return field(`The choice in ${tag}`, box);
      }),
    );
  showLabels();
  languages.addEventListener("input", showLabels);
  const yesOrNo = (/** @type {string} */ key, /** @type {boolean | undefined} */ value) =>
    select(
      key,
      [
        ["", "No"],
        ["yes", "Yes"],
      ],
      value ? "yes" : "",
    );
  const form = fields(
    fieldGrid(
      field("Name, such as news", input("name", { required: true, value: name })),
      field("Needs confirming", yesOrNo("confirm", choice?.confirm)),
      field("Valid for, such as 365d (optional)", input("validFor", { value: choice?.validFor })),
    ),
    labels,
    element(
      "details",
      { open: choice?.signals !== undefined },
      element("summary", {}, "Signals of a banner"),
      fieldGrid(
        field("Consent Mode types", input("consentMode", { value: consentMode?.join(", ") })),
        field("TCF purposes", input("purposes", { value: tcf?.purposes.join(", ") })),
        field("TCF vendor", input("vendor", { type: "number", min: 1, value: tcf?.vendor })),
        field("Global Privacy Control withdraws it", yesOrNo("gpc", gpc)),
      ),
    ),
  );
  const policies = parts(choice?.simplePolicies ?? [undefined], policyPart, "use", edited);
  return {
    node: element("div", { class: "stack" }, form, policies.node),
    read: () => {
      const values = valuesOf(form);
      const texts = Object.fromEntries(tags().map((tag) => [tag, values[`text ${tag}`]]));
      return [
        values.name,
        {
          texts,
          simplePolicies: policies.read(),
          confirm: Boolean(values.confirm) || undefined,
          validFor: values.validFor || undefined,
          signals: signalsOf(values),
        },
      ];
    },
  };
}

/** @param {Record<string, string>} values */
function signalsOf({ consentMode, purposes, vendor, gpc }) {
  const list = (/** @type {string} */ words) => words.split(/[\s,]+/).filter(Boolean);
  const signals = {
    consentMode: consentMode ? list(consentMode) : undefined,
    tcf: purposes || vendor ? { purposes: list(purposes).map(Number), vendor: Number(vendor) || undefined } : undefined,
    gpc: Boolean(gpc) || undefined,
  };
  return Object.values(signals).some(Boolean) ? signals : undefined;
}

/**
 * @param {Policy | undefined} policy
 * @returns {Part<Policy>}
 */
function policyPart(policy) {
  if (policy && !fitsFields(policy)) {
    return {
      node: note(sentenceSoon(policy), ". This form cannot show all of it, so it is kept as it is."),
      read: () => policy,
    };
  }
  const node = fields(policyFields(policy));
  return { node, read: () => policyOf(valuesOf(node)) };
}
