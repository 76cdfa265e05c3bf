// The editor: a text area with line numbers.

const $ = (selector) => document.querySelector(selector);

export class Editor {
  #area = $("textarea");
  #numbers = $("#numbers");

  /** Calls `onRun` with the text when the player wants to run it. */
  constructor(onRun) {
    const run = () => onRun(this.text);
    $("#run").onclick = run;
    $("#show-editor").onclick = () => this.show($("#editor").hidden);
    this.#area.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
    };
    this.#area.oninput = () => {
      this.#number();
      this.status = "Press Run to try your changes.";
    };
    this.#area.onscroll = () => (this.#numbers.scrollTop = this.#area.scrollTop);
  }

  get text() {
    return this.#area.value;
  }

  set text(text) {
    this.#area.value = text;
    this.#area.scrollTo(0, 0);
    this.#number();
  }

  set status(text) {
    $("#editor-status").textContent = text;
  }

  show(isShown) {
    $("#editor").hidden = !isShown;
    $("#show-editor").setAttribute("aria-pressed", isShown);
  }

  /** Marks a line's number, counting from 1, and scrolls to it. With no line, it clears the mark. */
  mark(line) {
    const mark = this.#number(line);
    if (!mark) return;
    mark.scrollIntoView({ block: "center" });
    this.#area.scrollTop = this.#numbers.scrollTop;
  }

  /** Writes the line numbers, and returns the element of the `marked` one. */
  #number(marked) {
    const numbers = this.text.split("\n").map((_, index) => `${index + 1}\n`);
    const mark = numbers[marked - 1] && Object.assign(document.createElement("mark"), { textContent: numbers[marked - 1] });
    const parts = mark ? [numbers.slice(0, marked - 1).join(""), mark, numbers.slice(marked).join("")] : [numbers.join("")];
    this.#numbers.replaceChildren(...parts);
    this.#numbers.scrollTop = this.#area.scrollTop;
    return mark;
  }
}
