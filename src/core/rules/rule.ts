import type { Input, InputType, Refusal } from "../input.ts";
import type { Fact } from "../receipt.ts";
import type { Target } from "../state.ts";

/** A fact, or a function that finds facts in the state as the steps before it left it. */
export type Step = Fact | ((target: Target, now: number) => Fact[]);

export type Ruling = Step[] | Refusal;

export type Rules = { [T in InputType]: (target: Target, input: Input<T>, now: number) => Ruling };
