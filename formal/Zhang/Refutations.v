(** The catalogue's refutations: Theorem 7 on its whole range, and the stored examples. *)
From MTL Require Import Zhang.Counterexamples Zhang.Statements.
Import ListNotations.

Theorem zhang2015_theorem7_fails_throughout_holds : zhang2015_theorem7_fails_throughout.
Proof.
  intros m kappa sigma alpha beta _ Hkappa Hsigma _ Hbeta [Halpha Hm].
  destruct (theorem7_fails m kappa sigma alpha (INR_le 2 m Hm) Hkappa Hsigma beta)
    as (n & e & Hn & He); [lra|].
  exists n. split; [assumption|]. exists m, e. tauto.
Qed.

(** Splits a goal about every i < m, for a numeral m, into its m cases. *)
Ltac each_index :=
  let i := fresh "i" in let Hi := fresh "Hi" in
  intros i Hi; repeat (destruct i as [|i]; [clear Hi|try (exfalso; lia)]).
Ltac each_entry :=
  let i := fresh "i" in let k := fresh "k" in let Hi := fresh "Hi" in
  intros i k Hi; revert k; revert i Hi; each_index; each_index.

(** Unfolds a goal about given numbers, down to arithmetic. *)
Ltac to_arithmetic :=
  cbv -[Rplus Rminus Rmult Rdiv Ropp Rinv Rle Rlt IZR INR sqrt];
  rewrite ?INR_IZR_INZ; cbn [Z.of_nat Pos.of_succ_nat Pos.succ].

Ltac check_rows :=
  each_index; (split; [reflexivity|]); (split; [now apply Nat.ltb_lt|]);
  (split; [|repeat apply Forall_cons; try apply Forall_nil]); to_arithmetic; nra.

(** Takes the stated data as the objects, and leaves what is claimed of them. *)
Ltac take_the_data :=
  cbv zeta; split; [to_arithmetic; lra|]; do 2 eexists; do 2 (split; [reflexivity|]).

Lemma not_not (P : Prop) : P -> ~ ~ P.
Proof. tauto. Qed.

(** Two tasks with the orthogonal inputs r (c, s) and r (s, -c), where c^2 + s^2 = 1. *)
Definition reflection c s : matrix := listed (fun _ => 0) [listed 0 [c; s]; listed 0 [s; - c]].
Definition along c s a b : matrix := fun i k => first_two a b i * reflection c s i k.

Lemma along_settles tests alpha beta V c s a b :
  0 <= alpha -> 0 < beta -> c * c + s * s = 1 -> 0 <= a -> 0 <= b ->
  (forall i k, (i < 2)%nat -> (k < 2)%nat ->
   V i k = alpha * (a + b) * reflection c s i k + beta * along c s a b i k) ->
  settles 2 2 tests (tilted 2 2 (squared_trace_penalty 2 2 alpha beta) V) (along c s a b).
Proof.
  intros Halpha Hbeta Hunit Ha Hb. apply settles_by_subgradient; try assumption.
  - intros x. to_arithmetic. nra.
  - eapply Rle_trans; [apply trace_norm_le_columns|]. cbn [Sum]. rewrite Rplus_0_l.
    apply Rplus_le_compat; apply length_at_most; try assumption; to_arithmetic; nra.
  - to_arithmetic. nra.
Qed.

Theorem zhang2015_theorem7_fails_on_thm7_axes_holds : zhang2015_theorem7_fails_on_thm7_axes.
Proof.
  red. take_the_data. apply not_not.
  apply hinge_exceeds with (exchangeable (6 / 100) 0) (corner (1 / 100) (11 / 100)).
  - check_rows.
  - lra.
  - each_index; to_arithmetic; lra.
  - apply exchangeable_settles; try lra. each_entry; to_arithmetic; lra.
  - each_index; to_arithmetic; lra.
  - apply settles_by_subgradient with identity (1 / 100 + 11 / 100); try lra.
    + apply contraction_identity.
    + apply corner_trace_norm; (lia || lra).
    + to_arithmetic. lra.
    + each_entry; to_arithmetic; lra.
  - to_arithmetic. lra.
Qed.

Theorem zhang2015_theorem7_fails_on_thm7_intercept_holds :
  zhang2015_theorem7_fails_on_thm7_intercept.
Proof.
  pose proof (sqrt_sqrt 2 ltac:(lra)) as Hroot. pose proof (sqrt_lt_R0 2 ltac:(lra)) as Hpos.
  red. take_the_data. apply not_not. set (r := sqrt 2) in *. clearbody r.
  assert (Hfourth : r * r * (r * r) = 4) by nra.
  assert (Hsixth : r * r * (r * r) * (r * r) = 8) by nra.
  apply hinge_exceeds with (along (r / 2) (r / 2) (6 / 100 * r) (6 / 100 * r))
                           (along (r / 2) (r / 2) (1 / 100 * r) (11 / 100 * r)).
  - check_rows.
  - lra.
  - each_index; to_arithmetic; lra.
  - apply along_settles; try lra. each_entry; to_arithmetic; lra.
  - each_index; to_arithmetic; lra.
  - apply along_settles; try lra. each_entry; to_arithmetic; lra.
  - to_arithmetic. lra.
Qed.

Theorem zhang2015_theorem7_fails_on_thm7_m5_near_holds : zhang2015_theorem7_fails_on_thm7_m5_near.
Proof.
  red. take_the_data. apply not_not.
  apply hinge_exceeds with (exchangeable (39 / 1000) (1 / 320)) (exchangeable (39 / 1000) 0).
  - check_rows.
  - lra.
  - each_index; to_arithmetic; lra.
  - apply exchangeable_settles; try lra. each_entry; to_arithmetic; lra.
  - each_index; to_arithmetic; lra.
  - apply exchangeable_settles; try lra. each_entry; to_arithmetic; lra.
  - to_arithmetic. lra.
Qed.

(** In Remark 10's examples alpha is 2, and V has the diagonal (lead, other) before the removal
    and (other, lead) after it. *)
Ltac weight_moves lead other :=
  apply hinge_exceeds with (corner (lead / 2) 0) (corner 0 (lead / 2));
  [ check_rows
  | lra
  | each_index; to_arithmetic; lra
  | apply corner_settles with lead other 1; try (lia || lra); each_entry; to_arithmetic; lra
  | each_index; to_arithmetic; lra
  | apply corner_settles with other lead 1; try (lia || lra); each_entry; to_arithmetic; lra
  | to_arithmetic; lra ].

Lemma no_limit : ~ (0 = 0 -> exists tau start, Un_cv (fun n => sqrt (INR n) * tau n) 0 /\
  forall n e, (start <= n)%nat ->
  ~ exceeds 2 2 (fun _ => n) 1 1 (squared_trace_penalty 2 2 2 0) e (tau n)).
Proof.
  intros Hremark. destruct (Hremark eq_refl) as (tau & start & Hlimit & Hbound).
  destruct (remark10_fails 2 1 1 2 (le_n 2) Rlt_0_1 Rlt_0_1 tau start Rlt_0_2 Hlimit)
    as (n & e & Hn & He).
  exact (Hbound n e Hn He).
Qed.

Theorem zhang2015_remark10_fails_on_remark10_unique_n20_holds :
  zhang2015_remark10_fails_on_remark10_unique_n20.
Proof. red. take_the_data. split; [weight_moves (18 / 20) (17 / 20)|apply no_limit]. Qed.

Theorem zhang2015_remark10_fails_on_remark10_unique_n200_holds :
  zhang2015_remark10_fails_on_remark10_unique_n200.
Proof. red. take_the_data. split; [weight_moves (198 / 200) (197 / 200)|apply no_limit]. Qed.
