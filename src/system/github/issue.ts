export interface IssueText {
  title: string;
  body: string;
}

export interface Issue extends IssueText {
  number: number;
  url: string;
  /** `declined` is closed as not planned, or as a duplicate. */
  state: 'open' | 'closed' | 'declined';
}
