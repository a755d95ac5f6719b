import { json, signIn } from "../lib/api.js";
import { reloadAll, submitting, useAction } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { Problem } from "./frame.js";

export function SignIn({ to = "continue" }) {
  const attempt = useAction(async (fields) => {
    const token = fields.token.trim();
    const valid = /^[ -~]+$/.test(token) && (await json("session", { token })).owner;
    if (!valid) throw new Error("that is not this workspace's token");
    signIn(token);
    reloadAll();
  });
  return html`
    <p>
      ${prose`To ${to}, open the sign-in link that <code>folkgraph serve</code> prints, or paste the
        token from <code>secrets/token</code> in the workspace's folder.`}
    </p>
    <form class="inquiry" onSubmit=${submitting(attempt.run)}>
      <input
        type="password"
        name="token"
        aria-label="Token"
        placeholder="Token"
        autocomplete="off"
        required
      />
      <button>Sign in</button>
    </form>
    <${Problem} error=${attempt.error} />
  `;
}
