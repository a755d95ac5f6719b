import { html, useEffect } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Card, Heading } from "../parts/frame.js";
import { SignIn } from "../parts/sign-in.js";

export default function SigningIn({ params, owner }) {
  useEffect(() => void (owner && location.replace(link(""))), [owner]);
  const lead =
    params.link === "used" && "That link has been used or has expired: it works once, within an hour.";
  return html`
    <${Heading} title="Sign in" lead=${lead} />
    <${Card} title="For the workspace's owner"><${SignIn} /><//>
  `;
}
