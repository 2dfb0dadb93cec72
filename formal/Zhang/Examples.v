(** Objects that meet the hypotheses of the statements.

    The models' example is the simplest one. Counterexamples.v has fits that differ, and that
    attain the repair of Theorem 7. *)
From Coq Require Import List.
From MTL Require Export Zhang.Hinge Zhang.Radius.
Import ListNotations.

(** ** Probability: every variable is a fair coin *)

Definition fair : law bool := [(/ 2, true); (/ 2, false)].
Definition payoff a (heads : bool) := if heads then a else 0.

Lemma fair_is_law : is_law fair.
Proof. split; [repeat apply Forall_cons; [..|apply Forall_nil]|]; simpl; lra. Qed.

Lemma first_coin_differences n q a : 0 <= a -> bounded_differences n q (fun x => payoff a (x O)) a.
Proof. intros Ha J x y _ _ _ _. apply abs_le_iff. destruct (x O), (y O); simpl; lra. Qed.

Ltac tail_example :=
  exists bool, true, (fun _ => fair); eexists;
  split; [intros _; apply fair_is_law|apply first_coin_differences; lra].

(** A learner that ignores its sample, and loses M on heads. *)
Definition fixed_learner M : learner bool := fun _ _ => payoff M.

Lemma fixed_within M : 0 <= M -> losses_within (fixed_learner M) M.
Proof. intros HM S i []; unfold fixed_learner; simpl; lra. Qed.

Lemma fixed_stable m n M tau :
  0 <= tau -> uniformly_stable m n (fixed_learner M) (fixed_learner M) tau.
Proof.
  intros Htau S I z _. rewrite Sum_zero, Rabs_R0; [lra|]. intros. unfold fixed_learner. ring.
Qed.

Lemma fixed_stable_by_task m n M tau :
  0 <= tau -> (0 < m)%nat -> stable_by_task m n (fixed_learner M) (fixed_learner M) tau.
Proof.
  intros Htau Hm. exists (fun i => identity O i * tau). split; [now rewrite Sum_identity|].
  intros S I i z _ _. apply abs_le_iff. unfold fixed_learner, identity. destruct Nat.eqb; lra.
Qed.

Ltac learner_example :=
  exists bool, true, (fun _ => fair); do 2 eexists;
  split; [intros _; apply fair_is_law|];
  split; [apply fixed_within; lra|];
  first [apply fixed_stable; lra|apply fixed_stable_by_task; [lra|lia]].

(** ** The models: one feature, K = I, and the loss |p| / 2 at the input 1, so that the fit is 0 *)

Definition absolute := {| input := fun _ => 1; cost := fun p => Rabs p / 2 |}.
Definition absolute_trial :=
  {| sample := fun _ _ => absolute; removed := fun _ => O; test := fun _ => absolute |}.

Lemma absolute_admissible kappa sigma :
  1 <= kappa -> / 2 <= sigma -> admissible 1 kappa sigma absolute.
Proof.
  intros Hkappa Hsigma. repeat split.
  - apply length_at_most; unfold dot; simpl; nra.
  - intros p q. pose proof (Rabs_triang_inv2 p q) as Htriangle. pose proof (Rabs_pos (p - q)).
    rewrite abs_le_iff in *. simpl. nra.
  - intros t p q Ht. pose proof (Rabs_triang (t * p) ((1 - t) * q)) as Htriangle.
    rewrite !Rabs_mult, (Rabs_pos_eq t), (Rabs_pos_eq (1 - t)) in Htriangle by lra. simpl. lra.
  - intros p. pose proof (Rabs_pos p). simpl. lra.
Qed.

Lemma absolute_in_domain kappa sigma eta : 1 <= kappa -> / 2 <= sigma -> 0 <= eta ->
  admissible 1 kappa sigma absolute /\ cost absolute 0 <= eta.
Proof. intros. split; [now apply absolute_admissible|]. simpl. rewrite Rabs_R0. lra. Qed.

Lemma absolute_slope rho : 0 <= rho -> slope_at_most rho absolute.
Proof.
  intros Hrho p. exists (if Rcase_abs p then - / 2 else / 2). simpl. unfold Rabs.
  destruct (Rcase_abs p); (split; [lra|]); intros q; destruct (Rcase_abs q); lra.
Qed.

Lemma absolute_valid m n kappa sigma sigma_eval :
  (0 < n)%nat -> 1 <= kappa -> / 2 <= sigma -> / 2 <= sigma_eval ->
  valid_trial m 1 (fun _ => n) kappa sigma sigma_eval absolute_trial.
Proof.
  intros Hn Hkappa Hsigma Heval. split.
  - intros i j _ _. now apply absolute_admissible.
  - intros i _. split; [assumption|now apply absolute_admissible].
Qed.

Lemma zero_is_a_fit m n S g : (forall i j p, cost (S i j) 0 <= cost (S i j) p) ->
  minimizes g zero -> minimizes (objective m 1 n S g) zero.
Proof.
  intros Hcost Hg V. apply Rplus_le_compat; [|apply Hg]. apply Sum_le. intros i _.
  apply Rmult_le_compat_l; [apply inverse_count|]. apply Sum_le. intros j _.
  unfold loss, zero. rewrite dot_zero. apply Hcost.
Qed.

Lemma absolute_least p : cost absolute 0 <= cost absolute p.
Proof. simpl. rewrite Rabs_R0. pose proof (Rabs_pos p). lra. Qed.

Lemma absolute_fits m n g :
  (0 < n)%nat -> minimizes g zero -> fits m 1 (fun _ => n) g absolute_trial zero zero.
Proof.
  intros Hn Hg. unfold fits. rewrite reduced_as_objective by auto.
  split; apply zero_is_a_fit; try assumption; intros i j p.
  - apply absolute_least.
  - unfold kept. destruct Nat.eqb; [apply Rle_refl|apply absolute_least].
Qed.

Lemma quadratic_identity m a : quadratic m identity a = dot m a a.
Proof.
  rewrite <- (Rmult_1_l (dot m a a)), <- quadratic_scaled_identity.
  apply Sum_ext. intros i _. apply Sum_ext. intros j _. ring.
Qed.

Lemma identity_definite m : definite_with_inverse m identity identity.
Proof.
  repeat split.
  - apply identity_sym.
  - intros a. rewrite quadratic_identity. apply dot_pos.
  - intros i j Hi _. now apply (Sum_identity m i (fun k => identity k j)).
Qed.

Lemma identity_eigenvalues m lambda : 1 <= lambda -> eigenvalues_at_most m identity lambda.
Proof. intros Hlambda a. rewrite quadratic_identity. pose proof (dot_pos m a). nra. Qed.

Lemma identity_coupling m Q : INR m <= Q -> coupling_at_most m identity Q.
Proof.
  intros HQ. destruct (coupling_of_eigenvalues m _ 1 (identity_eigenvalues m 1 (Rle_refl 1)))
    as (D & Htrace & Habove). exists D. split; [lra|assumption].
Qed.

Lemma weighted_identity_coupling m Q :
  INR m <= Q -> coupling_at_most m (fun i j => identity i j / (INR 2 * INR 2)) Q.
Proof.
  intros HQ. pose proof (pos_INR m). exists (fun _ => / (INR 2 * INR 2)). split.
  - rewrite Sum_const. simpl. lra.
  - intros a. unfold Rdiv. rewrite quadratic_scaled_identity, Sum_scal. apply Rle_refl.
Qed.

(** A penalty that is at most 0 at 0, and nowhere negative, is least at 0. *)
Lemma least_at_zero (g : matrix -> R) : g zero <= 0 -> (forall V, 0 <= g V) -> minimizes g zero.
Proof. intros Hzero Hnonneg V. specialize (Hnonneg V). lra. Qed.

Ltac penalty_least m :=
  apply least_at_zero;
  lazymatch goal with
  | |- lowrank_sparse_penalty _ _ _ _ _ _ <= 0 => apply lowrank_sparse_zero; lra
  | |- forall V, 0 <= lowrank_sparse_penalty _ _ _ _ _ V =>
      intros V; apply lowrank_sparse_ge; try lra; intros L; apply parts_penalty_nonneg; lra
  | |- _ <= 0 =>
      unfold general_penalty, trace_penalty, squared_trace_penalty;
      rewrite ?trace_form_zero, ?trace_norm_zero, ?frobenius_zero; lra
  | |- _ =>
      intros V; unfold general_penalty, trace_penalty, squared_trace_penalty;
      pose proof (trace_form_nonneg m _ _ (identity_definite m) 1 V);
      pose proof (trace_norm_nonneg m 1 V); pose proof (frobenius_nonneg m 1 V); nra
  end.

(** Chooses each object by its type. For Theorem A's h it takes the trace norm. *)
Ltac choose_objects m :=
  exists 1%nat;
  repeat lazymatch goal with
  | |- exists e : trial, _ => exists absolute_trial, zero, zero
  | |- exists S : nat -> nat -> point, _ => exists (fun _ _ => absolute), zero, O
  | |- exists z : point, _ => exists absolute
  | |- exists n : nat -> nat, _ => exists (fun _ => 2%nat)
  | |- exists K : matrix, _ => exists identity
  | |- exists h : matrix -> R, _ => exists (trace_norm m 1)
  end.

Ltac meet_hypothesis m :=
  lazymatch goal with
  | |- definite_with_inverse _ _ _ => apply identity_definite
  | |- eigenvalues_at_most _ _ _ => apply identity_eigenvalues; lra
  | |- coupling_at_most _ identity _ => apply identity_coupling; simpl; lra
  | |- coupling_at_most _ _ _ => apply weighted_identity_coupling; simpl; lra
  | |- convex _ => apply trace_norm_convex
  | |- trace_norm _ _ _ = 0 => apply trace_norm_zero
  | |- identity _ _ = _ => apply identity_same
  | |- forall V, _ * l2_norm _ _ <= _ =>
      intros V; pose proof (column_le_trace_norm m 1 V 0 ltac:(lia));
      pose proof (length_nonneg 1 (V O)); lra
  | |- valid_trial _ _ _ _ _ _ _ => apply absolute_valid; (lia || lra)
  | |- fits _ _ _ _ _ _ _ => apply absolute_fits; [lia|penalty_least m]
  | |- minimizes _ _ => apply zero_is_a_fit; [intros _ _; apply absolute_least|penalty_least m]
  | |- every_point _ _ _ (slope_at_most _) => intros ? ? _ _; apply absolute_slope; lra
  | |- every_point _ _ _ _ => intros ? ? _ _; apply absolute_in_domain; lra
  | |- admissible _ _ _ _ /\ _ => apply absolute_in_domain; lra
  | |- (_ < _)%nat => lia
  | |- _ /\ _ => split; meet_hypothesis m
  end.

Ltac model_example :=
  lazymatch goal with
  | |- context [fits ?m] => choose_objects m; meet_hypothesis m
  | |- context [every_point ?m] => choose_objects m; meet_hypothesis m
  end.

(** ** Theorem B: the same model, whatever the coins show *)

Lemma absolute_model m n kappa sigma sigma_eval g :
  1 <= kappa -> / 2 <= sigma -> / 2 <= sigma_eval -> minimizes g zero ->
  is_linear_model m 1 n kappa sigma sigma_eval g (fun _ _ (_ : bool) => 0).
Proof.
  intros Hkappa Hsigma Heval Hg. exists (fun _ => absolute), (fun _ => absolute), (fun _ => zero).
  split; [|split; [|split]].
  - intros _. now apply absolute_admissible.
  - intros _. now apply absolute_admissible.
  - intros _. apply zero_is_a_fit; [intros _ _; apply absolute_least|assumption].
  - intros _ i _ _. unfold loss, zero. rewrite dot_zero. simpl. rewrite Rabs_R0. lra.
Qed.

Ltac meet_risk_hypothesis m :=
  lazymatch goal with
  | |- _ /\ _ => split; meet_risk_hypothesis m
  | |- forall _, is_law _ => intros _; apply fair_is_law
  | |- losses_within _ _ => intros ? ? ?; lra
  | |- is_linear_model _ _ _ _ _ _ _ _ => apply absolute_model; [lra..|penalty_least m]
  | |- _ => first [meet_hypothesis m|intros; simpl; rewrite ?identity_same, ?sqrt_1; lra]
  end.

Ltac linear_risk_example :=
  lazymatch goal with |- context [definite_with_inverse ?m] =>
    exists bool, true, (fun _ => fair), (fun _ _ _ => 0);
    choose_objects m; try exists 1; meet_risk_hypothesis m
  end.
