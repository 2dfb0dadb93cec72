(** The catalogue's tail bounds, and its bounds on the risk of any stable learner. *)
From MTL Require Import Zhang.Theorem2 Zhang.Statements.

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
