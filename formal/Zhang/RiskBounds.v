(** The catalogue's tail bounds, and its bounds on the risk. *)
From MTL Require Import Zhang.Theorem2 Zhang.TheoremB Zhang.Statements.

Theorem zhang2015_mcdiarmid_holds : zhang2015_mcdiarmid.
Proof.
  intros n a epsilon X rest D f Hn Ha Hepsilon Hlaws Hf. rewrite <- (Nat.mul_1_r n) in Hf.
  pose proof (mcdiarmid rest _ (fun i => law_expect _ (Hlaws i)) n 1 f a epsilon) as Htail.
  rewrite Nat.mul_1_r in Htail. apply Htail; try lra. now apply differences_in_blocks.
Qed.

Lemma whole_quotient n q :
  1 <= INR q -> INR n / INR q = floor (INR n / INR q) -> exists k, n = (k * q)%nat.
Proof.
  unfold floor. set (k := Int_part _). intros Hq Hwhole.
  assert (Hn : INR n = IZR k * INR q) by (rewrite <- Hwhole; field; lra).
  rewrite !INR_IZR_INZ, <- mult_IZR in Hn. apply eq_IZR in Hn. exists (Z.to_nat k). nia.
Qed.

Theorem zhang2015_theorem1_holds : zhang2015_theorem1.
Proof.
  intros n q a epsilon X rest D f Hn Hq Ha Hepsilon Hwhole Hlaws Hf.
  destruct (whole_quotient n q Hq Hwhole) as [k ->]. rewrite mult_INR in *.
  assert (Hk : 0 < INR k) by nra.
  replace (_ / _) with (2 * epsilon ^ 2 / (INR k * a ^ 2)) by (field; lra).
  apply mcdiarmid; auto using law_expect, differences_in_blocks.
Qed.

Theorem zhang2015_theorem2_holds : zhang2015_theorem2.
Proof.
  intros m n0 tau M delta X rest D l l' _ Hn Htau HM Hdelta Hlaws Hwithin Hstable.
  apply (stable_risk rest D m n0 l l' tau M Hlaws Hn Hwithin Hstable delta
    (fun R_emp => R_emp + _ + _)); try assumption.
  intros R_emp. apply Rle_refl.
Qed.

Theorem bousquet2002_uniform_stability_holds : bousquet2002_uniform_stability.
Proof.
  intros m n0 tau M delta X rest D l l' Hm Hn Htau HM Hdelta Hone Hlaws Hwithin Hstable.
  replace M with (INR m * M) by (rewrite Hone; ring).
  now apply zhang2015_theorem2_holds with l'.
Qed.

Theorem zhang2015_equation5_holds : zhang2015_equation5.
Proof.
  intros n0 tau M delta X rest D l l' Hn Htau HM Hdelta.
  apply bousquet2002_uniform_stability_holds; simpl; lra.
Qed.

(** Theorem 2 gives more: it has no m in the logarithm. *)
Theorem zhang2015_equation6_holds : zhang2015_equation6.
Proof.
  intros m n0 tau M delta X rest D l l' Hm Hn Htau HM Hdelta Hlaws Hwithin Hstable.
  apply stable_together in Hstable.
  apply (stable_risk rest D m n0 l l' tau M Hlaws Hn Hwithin Hstable delta
    (fun R_emp => R_emp + _ + _)); try assumption.
  intros R_emp. apply Rplus_le_compat_l, Rmult_le_compat_l; [nra|].
  apply sqrt_le_1_alt, Rmult_le_compat_r; [apply inv_nonneg; lra|].
  assert (0 < / delta) by (apply Rinv_0_lt_compat; lra). apply ln_le; nra.
Qed.

Theorem mtlbounds_theorem_b_holds : mtlbounds_theorem_b.
Proof.
  intros m kappa sigma sigma_eval M delta Q S0 S1 S2 X rest D l d K P h n b V.
  intros Hm Hkappa Hsigma Heval HM Hdelta HQ _ _ _ Hlaws Hwithin HK Hh Hmodel Hn Hcoupling H0 H1 H2.
  apply (linear_model_risk rest D m d n kappa sigma sigma_eval M Q K P h l) with
    (bound := fun R_emp => R_emp + 2 * b * S2 + sqrt (V * ln (1 / delta) / 2));
    try (assumption || lra).
  intros R_emp. replace (squared_differences _ _ _ _ _ _) with V; [rewrite H2; apply Rle_refl|].
  unfold V, squared_differences, difference_of. fold b. rewrite H0, H1, H2. termwise. intros i Hi.
  specialize (Hn i Hi). rewrite <- (sqrt_sqrt (K i i)) at 1 by now apply (diagonal_nonneg m K P).
  rewrite <- (sqrt_sqrt Q) at 1 by lra. field. lra.
Qed.

Theorem mtlbounds_theorem_b_isotropic_holds : mtlbounds_theorem_b_isotropic.
Proof.
  intros m n0 kappa sigma sigma_eval M delta tau X rest D l d K P h c.
  intros Hm Hn Hkappa Hsigma Heval HM Hdelta _ Hlaws Hwithin HK Hh Hmodel Hc Hidentity Htau.
  set (b := sigma * sigma_eval * kappa ^ 2) in *.
  assert (Hb : 0 <= b) by (repeat apply Rmult_le_pos; lra).
  assert (Hii : forall i, K i i = c) by (intros i; rewrite Hidentity, identity_same; ring).
  apply (linear_model_risk rest D m d (fun _ => n0) kappa sigma sigma_eval M (INR m * c) K P h l)
    with (bound := fun R_emp => R_emp + _ + _); auto; try nra.
  - apply coupling_of_eigenvalues. intros a. rewrite <- quadratic_scaled_identity. right.
    apply Sum_ext. intros i _. apply Sum_ext. intros j _. now rewrite Hidentity.
  - intros R_emp. fold b. set (change := 4 * b * (INR m * c) + sqrt (INR m) * M).
    assert (Hchange : 0 <= change)
      by (apply Rplus_le_le_0_compat; repeat apply Rmult_le_pos; auto; lra).
    replace (squared_differences _ _ _ _ _ _) with (INR n0 * (change / INR n0) ^ 2).
    + rewrite deviation_of_mean by (try apply Rmult_le_pos; auto using inverse_count; lra).
      erewrite Sum_ext by (intros i _; rewrite Hii; reflexivity). rewrite Sum_const.
      apply Rplus_le_compat; [lra|]. apply Rmult_le_compat_r; [apply sqrt_pos|].
      apply (Rmult_le_compat_l (INR n0)) in Htau; [|lra].
      replace (INR n0 * (_ / INR n0)) with (b * (INR m * c)) in Htau by (field; lra).
      replace (INR n0 * (_ / INR n0)) with change by (field; lra). unfold change. lra.
    + unfold squared_differences, difference_of.
      erewrite Sum_ext by (intros i _; rewrite Hii; reflexivity).
      rewrite Sum_const, sqrt_mult by lra. unfold change.
      pose proof (sqrt_sqrt (INR m) ltac:(lra)) as Hroot_m.
      pose proof (sqrt_sqrt c ltac:(lra)) as Hroot_c.
      set (root_m := sqrt (INR m)) in *. set (root_c := sqrt c) in *.
      rewrite <- Hroot_m, <- Hroot_c. field. lra.
Qed.
