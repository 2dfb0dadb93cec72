(** Two bounds of Stirling's kind on the moments of a Gaussian, and the tail that they allow. *)
From Coquelicot Require Import Hierarchy Derive AutoDerive.
From Interval Require Import Tactic.
From MTL Require Export Li.Khintchine Li.Comparison.

Lemma ln_2 : 0.693 < ln 2 < 0.6932.
Proof. split; interval. Qed.

Lemma ln_pade u v : 0 < u <= v -> 2 * (v - u) / (v + u) <= ln v - ln u.
Proof.
  intros Huv. destruct (Req_dec u v) as [-> | Hne]; [unfold Rdiv; lra |].
  pose (gap x := ln x - 2 * (x - u) / (x + u)).
  pose (slope x := (x - u) * (x - u) / (x * ((x + u) * (x + u)))).
  destruct (MVT_cor2 gap slope u v) as (c & Hmean & Hc); [lra | |].
  - intros x Hx. apply is_derive_Reals. unfold gap, slope. auto_derive; [lra | field; lra].
  - enough (0 <= slope c * (v - u)) by (unfold gap, Rdiv in Hmean |- *; lra).
    apply Rmult_le_pos; [| lra]. apply Rmult_le_pos; [nra |].
    apply inv_nonneg. repeat apply Rmult_lt_0_compat; lra.
Qed.

Lemma ln_gaussian_step n : ln (gaussian (S n)) = ln (2 * INR n + 1) + ln (gaussian n).
Proof. pose proof (pos_INR n). apply ln_mult; [lra | apply gaussian_gt_0]. Qed.

(** * For Corollary 1 *)

Lemma gaussian_at_left_end n : (2 <= n)%nat ->
  ln (gaussian (S n)) + INR n <= ln 2 + INR (S n) * ln (2 * INR n).
Proof.
  induction 1 as [| n Hn IH]; [cbv [gaussian INR]; apply Rminus_le; interval |].
  apply le_INR in Hn. simpl in Hn. rewrite ln_gaussian_step. rewrite !S_INR in *.
  set (x := INR n) in *.
  (* The step needs 1 + ln ((2x + 3) / (2x + 2)) <= (x + 1) ln ((x + 1) / x). *)
  pose proof (ln_pade (2 * x) (2 * (x + 1)) ltac:(lra)) as Hright.
  apply (Rmult_le_compat_l (x + 1)) in Hright; [| lra].
  replace ((x + 1) * (_ / _)) with (1 + / (2 * x + 1)) in Hright by (field; lra).
  assert (Hratio : 0 < 2 * (x + 1) / (2 * (x + 1) + 1)) by (apply Rdiv_lt_0_compat; lra).
  pose proof (ln_lower _ Hratio) as Hleft.
  replace (1 - / _) with (- / (2 * (x + 1))) in Hleft by (field; lra).
  unfold Rdiv in Hleft.
  rewrite (ln_mult _ (/ _)), ln_Rinv in Hleft by (try apply Rinv_0_lt_compat; lra).
  pose proof (inv_le (2 * x + 1) (2 * (x + 1)) ltac:(lra)). lra.
Qed.

(** For L the logarithm of a whole number, some whole moment n >= L has G_n e^L <= 2 (2L)^n. *)
Lemma good_moment count : (2 <= count)%nat -> let L := ln (INR count) in
  exists n, L <= INR (S n) /\ ln (gaussian (S n)) + L <= ln 2 + INR (S n) * ln (2 * L).
Proof.
  intros Hcount L. destruct (le_lt_dec 8 count) as [Hlarge | Hsmall].
  - assert (HL : 2 < L).
    { apply le_INR in Hlarge. apply Rlt_le_trans with (ln 8); [interval | apply ln_le].
      simpl in Hlarge. lra. }
    destruct (whole_part L ltac:(lra)) as [n Hn]. exists n.
    assert (H2 : (2 <= n)%nat) by (apply (INR_lt 1); simpl; lra).
    pose proof (gaussian_at_left_end n H2) as Hend. rewrite S_INR in *. split; [lra |].
    (* From n to L the right side gains more than the left. *)
    pose proof (ln_pade (2 * INR n) (2 * L) ltac:(lra)) as Hgain.
    enough (L - INR n <= (INR n + 1) * (2 * (2 * L - 2 * INR n) / (2 * L + 2 * INR n))) by nra.
    apply Rmult_le_reg_r with (2 * L + 2 * INR n); [lra | field_simplify; nra].
  - destruct (Nat.eq_dec count 2) as [-> | Hne].
    + exists 0%nat. cbv [L gaussian INR]. split; apply Rminus_le; interval.
    + assert (HL : 1.098 <= L <= 1.95).
      { assert (INR 3 <= INR count <= INR 7) as Hrange by (split; apply le_INR; lia).
        replace (INR 3) with 3 in Hrange by (simpl; lra).
        replace (INR 7) with 7 in Hrange by (simpl; lra). unfold L. split; interval. }
      exists 1%nat. clearbody L. cbv [gaussian INR]. split; [lra |].
      apply Rminus_le. interval with (i_bisect L).
Qed.

(** * For Theorem 10 *)

Lemma stirling n : (9 <= n)%nat ->
  ln (gaussian n) <= INR n * ln (2 * INR n) - INR n + 0.356 - / (8 * INR n).
Proof.
  induction 1 as [| n Hn IH]; [cbv [gaussian INR]; apply Rminus_le; interval |].
  apply le_INR in Hn. simpl in Hn. rewrite ln_gaussian_step, S_INR. set (x := INR n) in *.
  pose proof (ln_pade (2 * x) (2 * (x + 1)) ltac:(lra)) as Hwhole_step.
  apply (Rmult_le_compat_l x) in Hwhole_step; [| lra].
  replace (x * (_ / _)) with (1 - / (2 * x + 1)) in Hwhole_step by (field; lra).
  pose proof (ln_pade (2 * x + 1) (2 * (x + 1)) ltac:(lra)) as Hhalf_step.
  replace (_ / _) with (2 / (4 * x + 3)) in Hhalf_step by (field; lra).
  enough (/ (2 * x + 1) - 2 / (4 * x + 3) <= / (8 * x) - / (8 * (x + 1))) by lra.
  replace (/ (2 * x + 1) - _) with (/ ((2 * x + 1) * (4 * x + 3))) by (field; lra).
  replace (/ (8 * x) - _) with (/ (8 * x * (x + 1))) by (field; lra).
  apply inv_le. nra.
Qed.

(** A variable with the moments of a squared Gaussian, by the moment of order about a/2 + 1. *)
Theorem exponential_tail {A E} (H : @expect A E) Y a :
  (forall w, 0 <= Y w) -> (forall n, E (fun w => Y w ^ n) <= gaussian n) -> 15 <= a ->
  below_knot E Y (a, exp (0.083 - a / 2)).
Proof.
  intros HY Hmoments Ha. destruct (whole_part (a / 2 + 1 / 2) ltac:(lra)) as [m Hm].
  assert (7 < m)%nat by (apply INR_lt; simpl; lra).
  pose proof (stirling (S m) ltac:(lia)) as Hstirling. rewrite S_INR in Hstirling.
  apply (knot_from_moment H Y m _ _ _ HY (Hmoments _)); try lra. set (x := INR m) in *.
  assert (Hratio : 0 < a / (2 * x)) by (apply Rdiv_lt_0_compat; lra).
  (* Compare the logarithms. *)
  replace (a * (x + 1) / x) with (2 * (x + 1) * (a / (2 * x))) by (field; lra).
  rewrite <- Rpower_pow by nra. fold x. unfold Rpower.
  rewrite <- (exp_ln _ (gaussian_gt_0 _)). rewrite <- (exp_ln (x + 1)) at 1 by lra.
  rewrite <- !exp_plus. apply exp_le. rewrite (ln_mult _ (a / _)) by lra.
  rewrite (ln_mult 2) in * by lra.
  (* Rounding a/2 to x costs at most 1/30. *)
  pose proof (Rmult_le_compat_l x _ _ ltac:(lra) (ln_lower _ Hratio)) as Hrounding.
  replace (x * (1 - / _)) with (a / 2 - x - (a - 2 * x) * (a - 2 * x) * / (2 * a)) in Hrounding
    by (field; lra).
  assert ((a - 2 * x) * (a - 2 * x) * / (2 * a) <= 1 * / 30).
  { apply Rmult_le_compat; [apply Rle_0_sqr | apply inv_nonneg; lra | nra | apply inv_le; lra]. }
  pose proof (inv_nonneg (8 * (x + 1)) ltac:(lra)). pose proof ln_2. lra.
Qed.
