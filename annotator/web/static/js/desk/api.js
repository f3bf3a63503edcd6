// Requests to the server, and going on after the person has logged in again.

const meta = (name) => document.querySelector(`meta[name="${name}"]`)?.content ?? "";
const PATIENCE = 20_000;

export const root = meta("root");
export const outboxName = meta("outbox");
let token = meta("csrf-token");

/** `kind` is "offline", "server", "login", "stranger" (another person is logged in) or "refused". */
export class RequestError extends Error {
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/** GET, or POST when there is a body. `path` follows /api/v1/. */
export async function request(path, body) {
  let reply = await send(path, body);
  // To another person this page's addresses are unknown, and after any login its token is old.
  if (outboxName && (reply.json.stale_login || reply.status === 404)) {
    const login = accepted(await send("login"));
    if (login.outbox !== outboxName) throw new RequestError("stranger", "Someone else has logged in.");
    token = login.csrf_token;
    if (reply.json.stale_login) reply = await send(path, body);
  }
  return accepted(reply);
}

async function send(path, body) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": token },
    body: JSON.stringify(body),
  };
  let response;
  try {
    response = await fetch(`${root}/api/v1/${path}`, { ...post, signal: AbortSignal.timeout(PATIENCE) });
    return { status: response.status, json: await response.json() };
  } catch {
    if (response) throw new RequestError("server", "The server is not answering properly.");
    throw new RequestError("offline", "The server cannot be reached.");
  }
}

function accepted({ status, json }) {
  if (status === 200) return json;
  if (status === 401) throw new RequestError("login", "Your login has ended.");
  throw new RequestError(status >= 500 ? "server" : "refused", json.error ?? `The server answered ${status}.`);
}
