"use strict";

const byId = (id) => document.getElementById(id);
const study = JSON.parse(byId("study").textContent);
const users = study.users;
const radios = [...document.querySelectorAll("input[type=radio]")];
const unstored = new Map();
let rater = "";
let position = 0;

// Where the browser refuses to store, values last until the page closes, and the rater is told.
function remember(store, key, value) {
  try {
    window[store].setItem(key, value);
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
    byId("forgetful").hidden = false;
  }
}

function recall(store, key) {
  try {
    return unstored.get(key) ?? window[store].getItem(key);
  } catch {
    return null;
  }
}

// Every answer has a key of its own, so that two open tabs never overwrite each other's work.
const keyOf = (subject, what) => `tweetvote/${subject.key}/${what}/${rater.toLowerCase()}`;
const RATER_KEY = `tweetvote/${study.key}/rater`;
const answer = (user, question) => recall("localStorage", keyOf(user, question));
const isRated = (user) => answer(user, "camp") !== null && answer(user, "reason") !== null;
const isHalfRated = (user) => !isRated(user) && (answer(user, "camp") ?? answer(user, "reason"));

function signIn(name) {
  rater = name.trim().replace(/\s+/g, " ");
  remember("sessionStorage", RATER_KEY, rater);
  byId("welcome").hidden = Boolean(rater);
  byId("task").hidden = !rater;
  if (!rater) return byId("name").select();
  remember("localStorage", `${RATER_KEY}/last`, rater);
  byId("rater").textContent = rater;
  show(Number(recall("localStorage", keyOf(study, "position"))));
}

function show(index) {
  position = index;
  remember("localStorage", keyOf(study, "position"), position);
  const posts = users[position].posts.map((textContent) =>
    Object.assign(document.createElement("li"), { textContent, dir: "auto" }),
  );
  byId("posts").replaceChildren(...posts);
  byId("heading").textContent = `User ${position + 1} of ${users.length}`;
  byId("heading").focus();
  byId("back").disabled = position === 0;
  byId("next").disabled = position === users.length - 1;
  refresh();
}

function refresh() {
  for (const radio of radios) radio.checked = answer(users[position], radio.name) === radio.value;
  const rated = users.filter(isRated).length;
  const done = rated === users.length;
  Object.assign(byId("progress"), { max: users.length, value: rated });
  byId("count").textContent = `${rated} of ${users.length} rated`;
  byId("save").disabled = rated === 0;
  byId("save").classList.toggle("primary", done);
  byId("unrated").hidden = users.slice(0, position).every(isRated);
  byId("message").textContent = done ? "All users are rated. Press Save CSV to finish." : "";
}

function next() {
  if (isHalfRated(users[position])) byId("message").textContent = "Please answer both questions.";
  else show(position + 1);
}

// The apostrophe keeps a spreadsheet from taking a cell for a formula, a number or a date.
function cell(text) {
  const inert = /^\p{L}/u.test(text) ? text : `'${text}`;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function save() {
  const rows = users.filter(isRated).map((user) => {
    const [camp, reason] = [answer(user, "camp"), answer(user, "reason")];
    return [rater, user.item, study.camp[camp], study.reason[reason]];
  });
  const lines = [study.columns, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  link.download = `ratings-${rater.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")}.csv`;
  link.click();
  byId("message").textContent = `${rows.length} of ${users.length} users are in ${link.download}.`;
}

function press(event) {
  if (!rater || event.altKey || event.ctrlKey || event.metaKey) return;
  // The key's place is the second choice, for keyboards without Latin letters or unshifted digits.
  const names = [event.key.toUpperCase(), event.code.replace(/^(Key|Digit)/, "")];
  const [radio] = names.flatMap((name) =>
    radios.filter((radio) => radio.getAttribute("aria-keyshortcuts") === name),
  );
  const control = radio ?? { ArrowLeft: byId("back"), ArrowRight: byId("next") }[event.key];
  if (!control) return;
  event.preventDefault();
  control.click();
}

byId("welcome").addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(byId("name").value);
});
byId("answers").addEventListener("change", ({ target }) => {
  remember("localStorage", keyOf(users[position], target.name), target.value);
  refresh();
});
byId("switch").addEventListener("click", () => signIn(""));
byId("back").addEventListener("click", () => show(position - 1));
byId("next").addEventListener("click", next);
byId("unrated").addEventListener("click", () => show(users.findIndex((user) => !isRated(user))));
byId("save").addEventListener("click", save);
document.addEventListener("keydown", press);

byId("name").value = recall("localStorage", `${RATER_KEY}/last`) ?? "";
signIn(recall("sessionStorage", RATER_KEY) ?? "");
