import assert from "node:assert/strict";
import { test } from "node:test";
import { codeIn, gameQuery, readAddress } from "../../web-client/address.js";

const read = (address) => readAddress(new URL(address, "http://game.test/"));

test("a code is found however it is typed, and whatever surrounds it", () => {
  for (const typed of [
    "9SV1CKDB",
    " 9svl-ckdb",
    "join 9SV1-CKDB",
    "play 9SV1 CKDB soon",
    "Code 9S V1 CK DB",
    "9 S V 1 C K D B",
    "Our room is “9SV1CKDB”, see you tomorrow!",
    "\u200b９ＳＶ１\u00adＣＫＤＢ",
    "Play me! http://game.test/?utm=chat&room=9SV1CKDB#top",
    "http://game.test/?tournament=9SV1CKDB.",
  ]) {
    assert.equal(codeIn(typed), "9SV1CKDB", typed);
  }
  assert.equal(codeIn("the code for tomorrow is ABCD-EFGH"), "ABCDEFGH");
  assert.equal(codeIn("CODE-9SV1"), "C0DE9SV1");
  assert.equal(codeIn("  "), "");
});

test("punctuation after any link is ignored", () => {
  for (const end of ["", ".", ").", "!"]) {
    assert.equal(read(`?room=9SV1CKDB${end}`).room, "9SV1CKDB");
    assert.equal(read(`?tournament=9SV1CKDB${end}`).tournament, "9SV1CKDB");
    assert.equal(read(`?room=9SV1CKDB&watch${end}`).watching, true);
    assert.equal(read(`?room=9SV1CKDB#seat=a-b_c${end}`).token, "a-b_c");
    assert.equal(read(`?moves=4,0&step=1${end}`).step, 1);
  }
});

test("a review's address is read as it was written, and its step stays within the game", () => {
  const game = { variant: "classic", moves: [4, 0], outcome: { reason: "timeout", winner: "O", lines: [] } };
  for (const step of [null, 0, 2]) {
    const address = read(gameQuery(game, step));
    assert.deepEqual([address.review, address.step], [game, step]);
  }
  assert.deepEqual([read("?moves=4,0&step=9").step, read("?moves=4,0&step=x").step], [2, null]);
});
