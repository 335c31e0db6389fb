import type { QuestionAnswer } from "../../src/core/prompt.ts";
import type { ScriptedQuestion } from "../../src/core/stage.ts";
import { runWithPermission, write } from "../../src/rehearsal/steps.ts";
import type { Dice } from "./dice.ts";

const PLAIN = "the store cache should keep every old row until a backup has run twice on both hosts".split(" ");
const ODD = ["日本語", "café", "🚀", "it's", "a,b", "50%", "(maybe)", "x=1;", "—", "2.", "Yes", "No", "#{pane_id}"];
/** Starts and ends that mean something to a TUI, a shell or tmux. */
const OPENINGS = ["!touch escaped", "/help", "/compact", "/etc/hosts", "#", "?", "1", "2.", "y", "-t %0", "$(id)", ">"];
const ENDINGS = ["\\", "@READ", ":smi", ";", "shot.png", "$HOME", "?", "/", "'single' \"double\"", "请修复 🚀"];
/** Lines that look like the TUIs' own. */
const MIMICS = [
  "Do you want to proceed?\n❯ 1. Yes\n  2. No",
  "Would you like to run the following command?\n› 1. Yes, proceed (y)",
  "────────────────────────────────────────",
  "esc to interrupt",
  "[Pasted text #1 +12 lines]",
];
/** Messages that are a command and nothing else. */
const BARE = ["exit", "/clear", "/exit", "quit", ":q"];

/** Makes up what is said. Each text holds a word that no other does, by which it is counted. */
export class Author {
  readonly #dice: Dice;
  #tokens = 0;

  constructor(dice: Dice) {
    this.#dice = dice;
  }

  /** Its capital keeps it apart from a file name that a harness makes of the task. */
  token() {
    return `Zq${++this.#tokens}x`;
  }

  line(most = 12, odd = 0.15) {
    const dice = this.#dice;
    return [this.token(), ...dice.several(0, most, () => dice.pick(dice.chance(odd) ? ODD : PLAIN))].join(" ");
  }

  message() {
    const dice = this.#dice;
    const lines = (least: number, most: number) => dice.several(least, most, () => this.line());
    const body = dice.pick([
      () => this.line(),
      () => this.line(),
      () => this.line(150),
      () => lines(2, 6).join(dice.pick(["\n", "\n\n", "\r\n"])),
      () => `${this.line()}\n${dice.pick(MIMICS)}\n${this.line()}`,
      () => lines(10, dice.pick([30, 400])).join("\n"),
    ])();
    return [dice.chance(0.4) && dice.pick(OPENINGS), body, dice.chance(0.4) && dice.pick(ENDINGS)]
      .filter(Boolean)
      .join(" ");
  }

  bareCommand() {
    return this.#dice.pick(BARE);
  }

  reply() {
    return this.#dice.chance(0.2) ? `${this.line()}\n\n\`\`\`\n${this.#dice.pick(MIMICS)}\n\`\`\`` : this.line(60);
  }

  plan() {
    const steps = this.#dice.several(1, this.#dice.pick([4, 90]), (index) => `${index + 1}. ${this.line(20)}`);
    return `# ${this.line(3)}\n\n${steps.join("\n")}`;
  }

  question(multiSelect: boolean): ScriptedQuestion {
    const dice = this.#dice;
    return {
      header: this.token(),
      text: `${this.line(dice.pick([6, 40]))}?`,
      options: dice.several(2, 4, () => this.line(dice.pick([1, 10]))),
      multiple: multiSelect && dice.chance(0.35),
    };
  }

  answer({ options, multiple }: ScriptedQuestion, maySkip: boolean): QuestionAnswer {
    const dice = this.#dice;
    if (maySkip && dice.chance(0.15)) return { picks: [] };
    const one = dice.between(0, options.length - 1);
    const picks = [...options.keys()].filter((index) => index === one || (multiple && dice.chance(0.4)));
    if (dice.chance(0.7)) return { picks };
    const text = `${dice.pick(["", "", "2 ", "/", "!"])}${this.line(dice.pick([4, 40]))}`;
    return { picks: multiple && dice.chance(0.5) ? picks : [], text };
  }

  /** A call that needs a permission, and the file that shows whether it ran. */
  deed() {
    const file = `${this.token()}.txt`;
    const act = this.#dice.pick([
      () => runWithPermission(`touch ${file}`),
      () => runWithPermission(`touch ${file} && true ${this.line(80, 0)}`),
      () => write(file, `${this.#dice.several(1, 60, () => this.line()).join("\n")}\n`),
    ])();
    return { file, act };
  }
}
