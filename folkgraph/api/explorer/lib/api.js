// Requests to folkgraph's public API. Addresses are relative, so the server may stand behind a prefix.

import { saveFile } from "./files.js";

const TOKEN = "folkgraph-token";

export class Refusal extends Error {
  constructor(status, body) {
    const detail = body?.errors?.[0].message ?? body?.detail;
    super(typeof detail === "string" ? detail : `the server answered with status ${status}`);
    this.status = status;
  }
}

const unreachable = () => new Error("the server does not answer: check that folkgraph serve is running");

export const signIn = (token) => localStorage.setItem(TOKEN, token);
export const signOut = () => localStorage.removeItem(TOKEN);

function credentials(token = localStorage.getItem(TOKEN)) {
  return token ? { Authorization: `Bearer ${token}` } : {};
}

export async function request(path, { body, token, ...options } = {}) {
  const headers = { ...credentials(token), ...(body && { "Content-Type": "application/json" }) };
  const response = await fetch(path, { ...options, headers, body: JSON.stringify(body) }).catch(() => {
    throw unreachable();
  });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => null));
  return response;
}

export const json = async (path, options) => (await request(path, options)).json();

export async function graphql(query, variables) {
  const answer = await json("graphql", { method: "POST", body: { query, variables } });
  if (answer.errors) throw new Refusal(200, answer);
  return answer.data;
}

/** Post a form. Unlike fetch, XMLHttpRequest tells how much has been sent. */
export function upload(path, form, onProgress) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("POST", path);
    sending.responseType = "json";
    for (const header of Object.entries(credentials())) sending.setRequestHeader(...header);
    sending.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    sending.onerror = () => reject(unreachable());
    sending.onload = () =>
      sending.status < 300
        ? resolve(sending.response)
        : reject(new Refusal(sending.status, sending.response));
    sending.send(form);
  });
}

/** Save a response as a file. A plain link would not carry the token. */
export async function download(path, name) {
  saveFile(await (await request(path)).blob(), name);
}

/** The page that `folkgraph report` writes, for a filter of claims. */
export const saveReport = (where) =>
  download(`report?${new URLSearchParams({ where: JSON.stringify(where) })}`, "report.html");
