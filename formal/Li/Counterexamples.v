(** The stored counterexamples: features with their Gram matrices, and the ERC of each. *)
From Interval Require Import Tactic.
From MTL Require Import Base.Evaluate.
From MTL Require Import Li.OneTask.

(** Any choice of the kernel weights gives a lower bound. *)
Lemma erc_ge theta s r Rad T N M d x :
  1 <= INR T -> 1 <= INR N -> 0 < Rad -> valid s -> valid r -> (forall e, ball r M (theta e)) ->
  scale T N Rad * signs T N (fun e => dual_length s T N M d x (theta e) e)
  <= erc T N (F_sr s r Rad T M d x).
Proof.
  intros. rewrite erc_as_mean by assumption. apply Rmult_le_compat_l; [now apply scale_pos |].
  apply signs_expect. intros e. now apply best_ge.
Qed.

(** Goes through the values of an index that a hypothesis bounds by a numeral. *)
Ltac each_value n H :=
  first [ now apply Nat.nlt_0_r in H
        | destruct n as [| n]; [clear H | apply Nat.succ_lt_mono in H; each_value n H] ].
Ltac each_index :=
  repeat match goal with
  | H : (_ /\ _) |- _ => destruct H
  | H : (?n < _)%nat |- _ => is_var n; each_value n H
  end.

(** Checks the ranges, the Gram matrices and their diagonals for the features x in R^d. *)
Ltac check_entries x :=
  unfold unit_diagonal; intros; each_index; cbv [gram dot Sum nth x Nat.eqb]; simpl; lra.
Ltac with_features d x witness :=
  hnf; cbv zeta; split; [by_evaluation |]; exists d, witness; repeat (split; [check_entries x |]).

(** Closes the goal, given a lower bound on the ERC that exceeds the formula. *)
Lemma above_formula lower true_value formula :
  lower <= true_value -> formula < lower -> ~ true_value <= formula.
Proof. lra. Qed.
Ltac by_lower_bound lemma := eapply above_formula; [apply lemma | by_evaluation].

(** * Two tasks of two points: the identity, and all ones *)

Definition mixed (t i j : nat) : R := if Nat.eqb j (if Nat.eqb t 0 then i else 0%nat) then 1 else 0.

Lemma erc_mixed : (2 + sqrt 2) / 4 <= erc 2 2 (F_s (Fin 1) 1 2 2 mixed).
Proof.
  rewrite li2014_lemma2_holds, dual_1, sqrt_1 by (simpl; lra).
  assert (0 <= sqrt 2 <= 2) by (split; interval).
  pose (largest (e : nat -> bool) := if Bool.eqb (e 0%nat) (e 1%nat) then 2 else sqrt 2).
  rewrite (E_ext (signs 2 2) _ (fun e => largest (e 1%nat))).
  - rewrite signs_marginal by lia. unfold coins, largest. simpl. unfold coin. simpl. lra.
  - intros e. cbn [norm Max].
    replace (form 2 2 (mixed 0) (e 0%nat)) with 2
      by (unfold form, gram, dot, mixed; simpl; destruct (e 0 0)%nat, (e 0 1)%nat; simpl; ring).
    replace (form 2 2 (mixed 1) (e 1%nat))
      with (if Bool.eqb (e 1 0)%nat (e 1 1)%nat then 2 * 2 else 0)
      by (unfold form, gram, dot, mixed; simpl; destruct (e 1 0)%nat, (e 1 1)%nat; simpl; ring).
    unfold largest. rewrite (Rmax_right 0) by lra.
    destruct Bool.eqb; [rewrite sqrt_square, Rmax_right | rewrite sqrt_0, Rmax_left]; lra.
Qed.

Lemma erc_mixed_kernels :
  (2 + sqrt 2) / 4 <= erc 2 2 (F_sr (Fin 1) (Fin 1) 1 2 1 2 (fun _ => mixed)).
Proof. rewrite <- one_kernel_erc by apply Rle_refl. apply erc_mixed. Qed.

Theorem li2014_theorem10_fails_on_thm10_holds : li2014_theorem10_fails_on_thm10.
Proof. with_features 2%nat mixed mixed. by_lower_bound erc_mixed. Qed.

Theorem li2014_theorem10_s1_fails_on_thm10_holds : li2014_theorem10_s1_fails_on_thm10.
Proof. with_features 2%nat mixed mixed. by_lower_bound erc_mixed. Qed.

Theorem li2014_corollary1_fails_on_thm10_holds : li2014_corollary1_fails_on_thm10.
Proof. with_features 2%nat mixed (fun _ : nat => mixed). by_lower_bound erc_mixed_kernels. Qed.

Theorem li2014_corollary1_branch2_s1_fails_on_thm10_holds :
  li2014_corollary1_branch2_s1_fails_on_thm10.
Proof. with_features 2%nat mixed (fun _ : nat => mixed). by_lower_bound erc_mixed_kernels. Qed.

(** The ERC does not fall with s, and up to s = 1.036 the formula grows by less than the gap. *)
Theorem li2014_theorem10_fails_throughout_holds : li2014_theorem10_fails_throughout.
Proof.
  intros T Rad s _ HR Hs [HT Hsmall]. rewrite <- INR_2 in HT. apply INR_eq in HT as ->.
  exists 2%nat. split; [simpl; lra |]. cbv zeta. pose proof ln_2.
  rewrite tau_is_min, INR_2 by (rewrite ?INR_2; auto; lra).
  exists 2%nat, mixed. split; [discriminate | split; [check_entries mixed |]].
  apply above_formula with (sqrt Rad * ((2 + sqrt 2) / 4)).
  - eapply Rle_trans; [| apply (li2014_theorem8_holds 2%nat 2%nat Rad (Fin 1)); auto; simpl; lra].
    eapply Rle_trans; [apply Rmult_le_compat_l, erc_mixed; auto |].
    rewrite !li2014_lemma2_holds, sqrt_1 by (simpl; lra). unfold Rdiv. lra.
  - pose proof (dual_antitone _ _ Hs Hsmall) as Hp. rewrite dual_Fin in Hp by lra.
    rewrite ext_min_right by (eapply ext_le_trans; [| apply Hp]; simpl; lra).
    apply ext_inv_le in Hp; [| lra]. pose proof (ext_inv_pos _ (dual_valid s Hs)).
    set (a := ext_inv (dual s)) in *. assert (Ha : 0 <= a <= 0.03475) by lra. clearbody a.
    cbn [finite]. rewrite (Rmult_comm _ Rad), Rmult_assoc, sqrt_mult_alt, power_positive by lra.
    rewrite (Rmult_comm (2 / _)), Rmult_assoc. apply Rmult_lt_compat_l; [now apply sqrt_lt_R0 |].
    apply Rminus_lt. interval.
Qed.

(** * One task with identity matrices *)

Definition basis (t i j : nat) : R := if Nat.eqb j i then 1 else 0.

Lemma Sum_basis n i g : (i < n)%nat -> Sum n (fun j => basis 0 i j * g j) = g i.
Proof.
  induction n; intros Hi; [lia |]. cbn [Sum]. unfold basis at 2.
  destruct (Nat.eqb_spec n i) as [-> |].
  - rewrite (Sum_ext _ _ (fun _ => 0)), Sum_const; [ring |].
    intros j Hj. unfold basis. destruct (Nat.eqb_spec j i); [lia | ring].
  - rewrite IHn by lia. ring.
Qed.

Lemma form_identity N e : form N N (basis 0) e = INR N.
Proof.
  rewrite <- (Rmult_1_r (INR N)), <- Sum_const. apply Sum_ext. intros i Hi.
  rewrite (Sum_ext _ _ (fun k => basis 0 i k * (sign (e i) * sign (e k)))).
  - rewrite Sum_basis by assumption. destruct (e i); simpl; ring.
  - intros k Hk. unfold gram. rewrite dot_comm. unfold dot. rewrite Sum_basis by assumption. ring.
Qed.

(** All weight goes to the first kernel. *)
Lemma erc_identity s r N M : valid s -> valid r -> 1 <= INR N -> (0 < M)%nat ->
  2 / INR N * sqrt (INR N) <= erc 1 N (F_sr s r 1 1 M N (fun _ => basis)).
Proof.
  intros Hs Hr HN HM.
  assert (Hpos : forall m, 0 <= basis 0 0 m) by (intros [| m]; cbv [basis Nat.eqb]; lra).
  eapply Rle_trans; [| apply (erc_ge (fun _ => basis 0 0)); auto; try lra].
  - rewrite (E_ext _ _ (fun _ => sqrt (INR N))).
    + rewrite (E_const (signs_expect 1 N)). unfold scale. rewrite sqrt_1. right. simpl. field. lra.
    + intros e. unfold dual_length, weighted. rewrite norm_single by auto using dual_valid.
      now rewrite Sum_basis, form_identity.
  - intros _. apply (ball_monotone (Fin 1)); [apply Rle_refl | assumption |]. split; [assumption |].
    rewrite norm_1, (Sum_ext _ _ (fun m => basis 0 0 m * 1)), Sum_basis by (auto; intros; ring).
    lra.
Qed.

Ltac by_identity := eapply above_formula; [apply erc_identity; simpl; auto; lra | by_evaluation].

Theorem li2014_theorem10_s1_fails_on_thm10_T1_display_holds :
  li2014_theorem10_s1_fails_on_thm10_T1_display.
Proof.
  with_features 2%nat basis basis. rewrite (one_kernel_erc Inf (fun _ => basis)) by easy.
  by_identity.
Qed.

Theorem li2014_equation2_48_fails_on_eq2_48_holds : li2014_equation2_48_fails_on_eq2_48.
Proof.
  with_features 3%nat basis (fun _ : nat => basis). rewrite one_task_erc by (simpl; auto; lra).
  by_identity.
Qed.

Theorem li2014_equation2_49_fails_on_eq2_49_holds : li2014_equation2_49_fails_on_eq2_49.
Proof.
  with_features 6%nat basis (fun _ : nat => basis). rewrite one_task_erc by (simpl; auto; lra).
  by_identity.
Qed.

(** * Two opposite kernels

    Each task has two points. The first kernel has the form 4 if their signs agree and 0 if not,
    and the second the reverse. *)

Definition opposite (m t i j : nat) : R := if Nat.eqb (m * i) 0 then 1 else -1.
Definition agree (e : nat -> bool) := Bool.eqb (e 0%nat) (e 1%nat).

Fixpoint agreeing T (e : nat -> nat -> bool) : nat :=
  match T with O => O | S k => if agree (e k) then S (agreeing k e) else agreeing k e end.

(** The mean of F under the binomial law. *)
Fixpoint binomial T (F : nat -> R) : R :=
  match T with O => F O | S k => (binomial k (fun n => F (S n)) + binomial k F) / 2 end.

Lemma agreeing_le T e : (agreeing T e <= T)%nat.
Proof. induction T; simpl; [| destruct agree]; lia. Qed.

Lemma agreeing_upd n T e a : (n <= T)%nat -> agreeing n (upd e T a) = agreeing n e.
Proof.
  induction n; intros Hn; [reflexivity |]. simpl. rewrite IHn by lia.
  unfold upd. destruct (Nat.eqb_spec n T); [lia | reflexivity].
Qed.

Lemma agreeing_is_binomial T : forall F, signs T 2 (fun e => F (agreeing T e)) = binomial T F.
Proof.
  induction T; intros F; [reflexivity |]. cbn [binomial]. rewrite <- !IHT.
  unfold Rdiv. rewrite Rmult_comm, <- (E_add (signs_expect T 2)), <- (E_scal (signs_expect T 2)).
  unfold signs. cbn [iid]. apply E_ext. intros e.
  rewrite (E_ext _ _ (fun a => F (if agree a then S (agreeing T e) else agreeing T e))).
  - unfold coins, agree. simpl. unfold coin. simpl. lra.
  - intros a. simpl. rewrite agreeing_upd by lia. unfold upd. now rewrite Nat.eqb_refl.
Qed.

Lemma sum_of_roots theta T e a b : 0 <= a -> 0 <= b -> theta 0%nat = a * a -> theta 1%nat = b * b ->
  Sum T (fun t => sqrt (weighted 2 2 1 opposite theta e t))
  = 2 * (INR (agreeing T e) * a + (INR T - INR (agreeing T e)) * b).
Proof.
  intros Ha Hb Hfirst Hsecond. induction T; [simpl; ring |]. cbn [Sum agreeing]. rewrite IHT.
  replace (weighted 2 2 1 opposite theta e T)
    with (if agree (e T) then 2 * a * (2 * a) else 2 * b * (2 * b)).
  - destruct agree; rewrite sqrt_square, !S_INR by lra; ring.
  - unfold weighted, agree, form, gram, dot, opposite. simpl. rewrite Hfirst, Hsecond.
    destruct (e T 0%nat), (e T 1%nat); simpl; ring.
Qed.

(** The kernel that k tasks favour gets the weight (root k)^2. *)
Lemma erc_opposite (roots : list R) n s T : let root k := nth k roots 0 in
  1 <= INR T -> valid s -> s = Inf \/ T = 1%nat ->
  (forall k, (k < S T)%nat ->
    0 <= root k /\ (root k * root k) ^ S n + (root (T - k)%nat * root (T - k)%nat) ^ S n <= 1) ->
  2 / INR T * binomial T (fun k => INR k * root k + (INR T - INR k) * root (T - k)%nat)
  <= erc T 2 (F_sr s (Fin (INR (S n))) 1 T 2 1 opposite).
Proof.
  intros root HT Hs Hsum Hroots. assert (Hr : 1 <= INR (S n)) by (apply (le_INR 1); lia).
  pose (theta e m :=
    let k := if Nat.eqb m 0 then agreeing T e else (T - agreeing T e)%nat in root k * root k).
  eapply Rle_trans; [| apply (erc_ge theta); auto; rewrite ?INR_2; try lra].
  - rewrite <- agreeing_is_binomial, <- !(E_scal (signs_expect T 2)). apply signs_expect. intros e.
    pose proof (agreeing_le T e).
    replace (dual_length s T 2 2 1 opposite (theta e) e)
      with (Sum T (fun t => sqrt (weighted 2 2 1 opposite (theta e) e t))).
    + rewrite (sum_of_roots _ _ _ (root (agreeing T e)) (root (T - agreeing T e)%nat))
        by (reflexivity || (apply Hroots; lia)).
      unfold scale. rewrite sqrt_1, INR_2. right. field. lra.
    + unfold dual_length. destruct Hsum as [-> | ->].
      * symmetry. now apply norm_1.
      * rewrite norm_single by auto using dual_valid. simpl. ring.
  - intros e. split; [intros; apply Rle_0_sqr |]. cbn [norm Sum].
    rewrite <- (power_of_1 (/ INR (S n))).
    apply power_le; [apply inv_nonneg; lra |]. rewrite !power_whole, Rplus_0_l by apply Rle_0_sqr.
    apply (Hroots (agreeing T e)). pose proof (agreeing_le T e). lia.
Qed.

Lemma opposite_exceeds (roots : list R) n s r T formula : let root k := nth k roots 0 in
  r = INR (S n) -> 1 <= INR T -> valid s -> s = Inf \/ T = 1%nat ->
  (forall k, (k < S T)%nat ->
    0 <= root k /\ (root k * root k) ^ S n + (root (T - k)%nat * root (T - k)%nat) ^ S n <= 1) ->
  formula < 2 / INR T * binomial T (fun k => INR k * root k + (INR T - INR k) * root (T - k)%nat) ->
  ~ erc T 2 (F_sr s (Fin r) 1 T 2 1 opposite) <= formula.
Proof. intros root -> HT Hs Hsum Hroots. apply above_formula. now apply erc_opposite. Qed.

(** [n] is r - 1. *)
Ltac by_roots roots n :=
  with_features 1%nat opposite opposite; apply (opposite_exceeds roots n);
  [ simpl; lra | simpl; lra | simpl; auto; lra | auto
  | intros; each_index; cbv [nth Nat.sub]; split; lra
  | cbv [binomial nth Nat.sub INR]; by_evaluation ].

Theorem li2014_corollary1_fails_on_cor1_branch1_T3_holds :
  li2014_corollary1_fails_on_cor1_branch1_T3.
Proof. by_roots [0; 0.95; 0.98; 1] 11%nat. Qed.

Theorem li2014_corollary1_fails_on_cor1_branch1_T8_holds :
  li2014_corollary1_fails_on_cor1_branch1_T8.
Proof. by_roots [0; 0.51; 0.65; 0.76; 0.84; 0.9; 0.94; 0.98; 1] 1%nat. Qed.

Theorem li2014_corollary1_fails_on_cor1_branch2_holds : li2014_corollary1_fails_on_cor1_branch2.
Proof. by_roots [0; 0.7; 1] 0%nat. Qed.

Theorem li2014_corollary1_fails_on_cor1_branch2_T1_holds :
  li2014_corollary1_fails_on_cor1_branch2_T1.
Proof. by_roots [0; 1] 0%nat. Qed.

(** * Lemma 3, on tasks of one point with the kernel 1 *)

Definition ones (m t i j : nat) : R := 1.

Lemma form_ones m t e : form 1 1 (ones m t) e = 1.
Proof. unfold form, gram, dot, ones. simpl. destruct (e 0%nat); simpl; ring. Qed.

(** The ERC is at most 1, and the first form is at least 2. *)
Theorem li2014_lemma3_fails_on_lemma3_exponent_holds : li2014_lemma3_fails_on_lemma3_exponent.
Proof.
  with_features 1%nat ones ones. intros (printed & Hlub & Hequal).
  pose proof (signs_expect 2 1) as H.
  assert (Htrue : erc 2 1 (F_sr (Fin 1) (Fin 1) 1 2 1 1 ones) <= 1).
  { rewrite <- one_kernel_erc, li2014_lemma2_holds, dual_1, sqrt_1 by (simpl; lra).
    rewrite (E_ext _ _ (fun _ => 1)); [rewrite (E_const H); simpl; lra |].
    intros e. cbn [norm Max]. rewrite !form_ones, sqrt_1, (Rmax_right 0), Rmax_left; lra. }
  assert (Hprinted : 2 <= signs 2 1 (fun e => power (printed e) (ext_inv (Fin 1)))).
  { rewrite <- (E_const H 2) at 1. apply H. intros e.
    enough (2 <= printed e) by (simpl; rewrite Rinv_1, power_1; lra).
    apply Hlub. exists (fun _ => 1). split.
    - split; [intros | rewrite norm_single]; simpl; lra.
    - cbn [Sum]. rewrite !form_ones. replace (0 + 1 * 1) with 1 by ring. rewrite power_of_1. ring. }
  rewrite Hequal, sqrt_1 in Htrue. simpl INR in Htrue. lra.
Qed.

(** The set of the second form has no upper bound: alpha may be as negative as we like. *)
Theorem li2014_lemma3_fails_on_lemma3_second_form_holds : li2014_lemma3_fails_on_lemma3_second_form.
Proof.
  with_features 1%nat ones ones. intros (printed & Hlub & _).
  destruct (Hlub (fun _ _ => true)) as [Hupper _]. set (bound := printed _) in Hupper.
  pose proof (Rabs_pos bound). pose proof (Rle_abs bound).
  enough (2 * (Rabs bound + 1) <= bound) by lra.
  apply Hupper. exists (fun _ => 1), (fun _ _ => - (Rabs bound + 1)). repeat split.
  - intros. lra.
  - rewrite norm_single; simpl; lra.
  - intros. unfold gram, dot, ones. simpl. lra.
  - cbn [dual]. rewrite norm_1 by (intros; apply Rabs_pos). unfold gram, dot, ones. simpl.
    rewrite (Rabs_left (0 + _)); lra.
Qed.
