// Validates messages against the AsyncAPI document.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { root } from "../support/server.js";

export const source = readFileSync(join(root, "protocol/asyncapi.json"), "utf8");
export const api = JSON.parse(source);

const operations = Object.values(api.operations);
const nameOf = ({ $ref }) => $ref.split("/").at(-1);
export const requestTypes = operations.filter((it) => it.action === "receive").flatMap((it) => it.messages.map(nameOf));
export const serverTypes = Object.keys(api.components.messages).filter((type) => !requestTypes.includes(type));
export const errorCodes = api.components.messages.error.payload.properties.code["x-extensible-enum"];
export const reasons = api.components.schemas.outcome.properties.reason["x-extensible-enum"];

/** The types of message that the document allows in reply to a request of this type. */
export function replyTypes(type) {
  return operations.find((it) => it.reply && it.messages.map(nameOf).includes(type)).reply.messages.map(nameOf);
}

/** The published schemas leave room for later releases. Today's server may send only what they name. */
function closeSchema(key, schema) {
  if (schema?.["x-extensible-enum"]) return { ...schema, enum: schema["x-extensible-enum"] };
  const isCondition = ["if", "then", "else", "againstBot"].includes(key); // It looks at part of a larger object.
  if (schema?.type === "object" && !isCondition) return { additionalProperties: false, ...schema };
  return schema;
}

/** An HTTP body has no `type`, so each is known by the first of these fields that it has. */
const BODIES = {
  positions: "analysis",
  options: "position",
  variants: "variants",
  rooms: "roomList",
  next: "tournamentGames",
  games: "history",
};

function schemaPathOf(message) {
  const field = Object.keys(BODIES).find((name) => name in message);
  return field ? `schemas/${BODIES[field]}` : `messages/${message.type}/payload`;
}

function validator({ components }) {
  const ajv = addFormats(new Ajv({ keywords: ["components", "x-extensible-enum"] })).addSchema({ components }, "api");
  return (message) => {
    const validate = ajv.getSchema(`api#/components/${schemaPathOf(message)}`);
    if (!validate) return "no such type of message";
    return validate(message) ? null : ajv.errorsText(validate.errors);
  };
}

/** Each gives what is wrong with a message or an HTTP body, or null. */
export const publishedFault = validator(api);
export const exactFault = validator(JSON.parse(source, closeSchema));

export function assertDocumented(message) {
  const fault = exactFault(message);
  assert.equal(fault, null, `${fault} in ${JSON.stringify(message)}`);
}
