// Keeps the views up to date with the server.
import { useEffect, useRef, useState } from "preact/hooks";
import { events, failureOf, getText } from "./api.js";

const PAUSE = 2000;

/** Has every view ask again at once. */
export const refresh = () => dispatchEvent(new Event("refresh"));

/** Waits for the time or a refresh, and then until the tab is visible. @param {number} time @param {AbortSignal} signal */
function pause(time, signal) {
  return new Promise((resolve) => {
    const over = new AbortController();
    const wake = () => {
      if (document.hidden && !signal.aborted) return;
      over.abort();
      clearTimeout(timer);
      resolve(undefined);
    };
    const timer = time < Infinity ? setTimeout(wake, time) : undefined;
    addEventListener("refresh", wake, { signal: over.signal });
    document.addEventListener("visibilitychange", wake, { signal: over.signal });
    signal.addEventListener("abort", wake, { signal: over.signal });
  });
}

/**
 * The answer to a request that is repeated. The last answer stays while the server is away, or a new path is on its way.
 * @template T @param {string | null} path @param {number} [every] @returns {Live<T>}
 */
export function useLive(path, every = PAUSE) {
  const [state, setState] = useState(/** @type {Live<T> & { path?: string }} */ ({}));
  useEffect(() => {
    const life = new AbortController();
    (async () => {
      let last = "";
      while (path && !life.signal.aborted) {
        try {
          const text = await getText(path, life.signal);
          if (text !== last) setState({ path, data: JSON.parse(text) });
          last = text;
        } catch (thrown) {
          last = "";
          if (!life.signal.aborted) setState((old) => ({ ...(old.path === path && old), path, error: failureOf(thrown) }));
        }
        await pause(last ? every : PAUSE, life.signal);
      }
    })();
    return () => life.abort();
  }, [path, every]);
  return path ? { ...state, stale: state.path !== path } : {};
}

/** A run's events so far, in one array that grows. A hidden tab gives up its connection, of which a browser has only six. @param {string} id */
export function useEvents(id) {
  const log = useRef(/** @type {RunEvent[]} */ ([])).current;
  const [, setCount] = useState(0);
  useEffect(() => {
    const life = new AbortController();
    let connection = new AbortController();
    document.addEventListener("visibilitychange", () => connection.abort(), { signal: life.signal });
    (async () => {
      while (!life.signal.aborted) {
        connection = new AbortController();
        try {
          for await (const batch of events(id, log.at(-1)?.cursor ?? 0, connection.signal)) {
            for (const event of batch) log.push(event);
            setCount(log.length);
            if (batch.some((event) => event.type === "ended" || event.type === "phase")) refresh();
          }
        } catch {
          // The run's own request shows what is wrong.
        }
        await pause(PAUSE, life.signal);
      }
    })();
    return () => {
      life.abort();
      connection.abort();
    };
  }, [id, log]);
  return log;
}

/** One action at a time, with its name while it is under way, and its failure. */
export function useAction() {
  const [state, setState] = useState(/** @type {{ busy?: string, error?: Failure }} */ ({}));
  /** @param {string} busy @param {() => Promise<unknown>} work */
  async function act(busy, work) {
    if (state.busy) return;
    setState({ busy });
    try {
      await work();
      setState({});
    } catch (thrown) {
      setState({ error: failureOf(thrown) });
    }
    refresh();
  }
  return { ...state, act };
}

/** A value that outlasts a reload. @template T @param {string} key @param {T} empty @returns {[T, (value: T) => void]} */
export function useStored(key, empty) {
  const [value, setValue] = useState(() => /** @type {T} */ (JSON.parse(localStorage.getItem(key) ?? "null") ?? empty));
  /** @param {T} next */
  function store(next) {
    setValue(next);
    const text = JSON.stringify(next);
    if (text === JSON.stringify(empty)) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
  }
  return [value, store];
}

/** @param {string} title */
export function useTitle(title) {
  useEffect(() => {
    document.title = `${title} · Outpost`;
  }, [title]);
}
