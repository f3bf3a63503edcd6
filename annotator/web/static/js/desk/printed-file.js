// A paper's PDF as the server gives it: where its units are, and a picture of each page.

const AT_ONCE = 3; // the browser's other connections are for saving
const TRIES = 6;
const PAUSE = 500;
const SHARPNESS = Math.max(devicePixelRatio, 1.5); // a picture that is only a little too large blurs
const waiting = [];
let running = 0;

/** What is only loaded ahead goes one at a time, so that what is urgent never waits for it. */
function startNext() {
  const urgent = waiting.findLastIndex((each) => each.urgent);
  const at = running ? urgent : Math.max(urgent, 0);
  if (running >= AT_ONCE || !waiting[at]) return;
  running++;
  waiting.splice(at, 1)[0].start();
}

async function inTurn(address, urgent) {
  await new Promise((start) => {
    waiting.push({ start, urgent });
    startNext();
  });
  try {
    for (let tried = 1; ; tried++) {
      const reply = await fetch(address, { redirect: "error" });
      if (reply.ok) return await reply.blob();
      if (reply.status !== 503 || tried === TRIES) throw new Error(`The server answered ${reply.status}.`);
      await new Promise((again) => setTimeout(again, PAUSE * tried));
    }
  } finally {
    running--;
    startNext();
  }
}

const json = async (address, urgent) => JSON.parse(await (await inTurn(address, urgent)).text());

/** Each answer is asked for once, unless it fails. It holds for one revision of the paper's text. */
export class PrintedFile {
  #asked = new Map();

  constructor(address) {
    this.address = address;
  }

  /** Gives { sizes, units }: each page's width and height, and by local id the page on which a unit begins. */
  about(urgent) {
    return this.#once("about", () => json(this.address, urgent));
  }

  /** Gives { marks, picture }: each unit's rectangles, and the address of a picture that the browser now has. */
  async page(number, width, urgent) {
    const { file, widths } = await this.about(urgent);
    const page = `${this.address}/${file}/${number}`;
    const picture = `${page}/picture?width=${widths.find((each) => each >= width * SHARPNESS) ?? widths.at(-1)}`;
    const [marks] = await Promise.all([
      this.#once(page, () => json(`${page}/marks`, urgent)),
      this.#once(picture, () => inTurn(picture, urgent).then(() => true)),
    ]);
    return { marks, picture };
  }

  #once(key, ask) {
    const forget = (error) => {
      this.#asked.delete(key);
      throw error;
    };
    if (!this.#asked.has(key)) this.#asked.set(key, ask().catch(forget));
    return this.#asked.get(key);
  }
}
