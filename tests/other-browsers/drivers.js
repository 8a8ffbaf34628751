// Firefox and WebKit, each as a tab that can `open` a URL, `run` a function in the page, `click` and `type` a key.
import { spawn } from "node:child_process";
import { once } from "node:events";
import puppeteer from "puppeteer-core";
import { freePort } from "../support/ports.js";
import { defer, scratchFolder } from "../support/server.js";
import { until } from "../support/wait.js";

const WEBDRIVER_KEYS = { End: "\uE010", Home: "\uE011" };

/** So that a browser leaves nothing in the user's home folder. */
const homeless = (t) => ({ ...process.env, HOME: scratchFolder(t) });

/** Set FIREFOX to choose the program. */
export async function firefox(t) {
  const executablePath = process.env.FIREFOX ?? "/usr/bin/firefox-esr";
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, env: homeless(t) });
  defer(t, () => browser.close());
  const page = await browser.newPage();
  return {
    open: (url) => page.goto(url),
    run: (action, ...args) => page.evaluate(action, ...args),
    click: ({ x, y }) => page.mouse.click(x, y),
    type: (key) => page.keyboard.press(key),
  };
}

/** WebKitGTK has no headless mode, so this needs a display, such as xvfb-run gives. */
export async function webkit(t) {
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { env: homeless(t), stdio: "ignore" });
  const exited = once(driver, "exit");
  defer(t, () => driver.kill() && exited);
  const send = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebDriver refused ${path}: ${value.error}: ${value.message}`);
    return value;
  };
  await until("the driver listens", () => send("GET", "/status").catch(() => null));
  const session = `/session/${(await send("POST", "/session", { capabilities: {} })).sessionId}`;
  defer(t, () => send("DELETE", session));
  const act = (type, actions) => send("POST", `${session}/actions`, { actions: [{ type, id: type, actions }] });
  return {
    open: (url) => send("POST", `${session}/url`, { url }),
    run: (action, ...args) =>
      send("POST", `${session}/execute/sync`, { script: `return (${action})(...arguments)`, args }),
    click: ({ x, y }) =>
      act("pointer", [
        { type: "pointerMove", x, y },
        { type: "pointerDown", button: 0 },
        { type: "pointerUp", button: 0 },
      ]),
    type: (key) =>
      act(
        "key",
        ["keyDown", "keyUp"].map((type) => ({ type, value: WEBDRIVER_KEYS[key] })),
      ),
  };
}
