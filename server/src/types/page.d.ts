// The types that the page's modules share.
type Children = import("preact").ComponentChildren;
type Input = { currentTarget: { value: string } };
type Tone = "good" | "bad" | "attention" | "busy" | "quiet" | "none";

/** "stale" says that the data answers an earlier path. It is absent while there is no path. */
type Live<T> = { data?: T; error?: Failure; stale?: boolean };

type DiffLine = {
  kind: "hunk" | "remark" | "same" | "added" | "removed";
  old?: number;
  now?: number;
  text: string;
  spans: { text: string; style: string }[];
};
type DiffPair = { left?: DiffLine; right?: DiffLine };
type LineComment = { path: string; removed: boolean; line: number; quote: string; text: string };
