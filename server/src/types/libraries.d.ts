// What the page uses of the libraries that bring no types, or that are globals.
declare const hljs: {
  getLanguage(name: string): object | undefined;
  highlight(text: string, options: { language: string; ignoreIllegals: boolean }): { value: string };
};

declare const Chart: typeof import("chart.js").Chart;

declare module "chart" {}

declare module "diff" {
  export type Change = { value: string; added?: boolean; removed?: boolean };
  export function diffWordsWithSpace(old: string, now: string): Change[];
}
