(** The catalogue's stability coefficients. Each is Theorem A for one regularizer. *)
From MTL Require Import Zhang.TheoremA Zhang.Statements.

Theorem mtlbounds_theorem_a_holds : mtlbounds_theorem_a.
Proof.
  intros m n0 kappa sigma sigma_eval Q d e W W' K P h _ Hn Hkappa Hsigma Heval HQ HK Hh Hcoupling.
  apply stability_equal with (q := trace_form m d P); try assumption.
  - now apply general_penalty_convex.
  - now apply (coupling_controls_sum m d K).
Qed.

Theorem mtlbounds_theorem_a_unequal_holds : mtlbounds_theorem_a_unequal.
Proof.
  intros m kappa sigma sigma_eval Q Q_n d e W W' n K P h _ Hkappa Hsigma Heval HQ HQn HK Hh.
  intros Hplain Hweighted. apply stability_unequal with (q := trace_form m d P); try assumption.
  - now apply general_penalty_convex.
  - now apply (coupling_controls_sum m d K).
  - apply (coupling_controls m K P HK).
    replace (fun i j => _) with (fun i j => K i j / (INR (n i) * INR (n j))); [assumption|].
    extensionality i. extensionality j. unfold Rdiv. rewrite Rinv_mult. ring.
Qed.

Theorem zhang2015_theorem3_holds : zhang2015_theorem3.
Proof.
  intros m n0 kappa sigma lambda1 d e W W' Omega P Hm Hn Hkappa Hsigma Hlambda HOmega Heigen.
  replace (_ / _) with (sigma * sigma * kappa ^ 2 * (INR m * lambda1 / 2) / INR n0) by (field; lra).
  apply stability_equal with (q := fun W => 2 * trace_form m d P W); try nra.
  - apply covariance_penalty_convex.
  - apply controls_scaled; [lra|].
    now apply (coupling_controls_sum m d Omega), coupling_of_eigenvalues.
Qed.

(** The case K = I / c, in which Q = m / c. *)
Lemma isotropic_stability m n0 kappa sigma c d g e W W' :
  1 <= INR m -> 1 <= INR n0 -> 0 < kappa -> 0 < sigma -> 0 < c ->
  strongly_convex (fun W => c * frobenius_squared m d W) g ->
  valid_trial m d (fun _ => n0) kappa sigma sigma e -> fits m d (fun _ => n0) g e W W' ->
  loss_change m d e W W' <= kappa ^ 2 * sigma ^ 2 * INR m / (c * INR n0).
Proof.
  intros Hm Hn Hkappa Hsigma Hc Hg.
  replace (_ / _) with (sigma * sigma * kappa ^ 2 * (INR m / c) / INR n0) by (field; lra).
  apply stability_equal with (q := fun W => c * frobenius_squared m d W); try (assumption || lra).
  - apply Rdiv_lt_0_compat; lra.
  - now apply controls_scaled, frobenius_controls.
Qed.

Theorem mtlbounds_zhang_theorem5_holds : mtlbounds_zhang_theorem5.
Proof.
  intros m n0 kappa sigma alpha beta d e W W' Hm Hn Hkappa Hsigma Halpha _ Hbeta.
  apply isotropic_stability; auto using trace_penalty_convex.
Qed.

Theorem mtlbounds_zhang_theorem7_holds : mtlbounds_zhang_theorem7.
Proof.
  intros m n0 kappa sigma alpha beta d e W W' Hm Hn Hkappa Hsigma Halpha _ Hbeta.
  apply isotropic_stability; auto using squared_trace_penalty_convex.
Qed.

Theorem mtlbounds_zhang_theorem9_holds : mtlbounds_zhang_theorem9.
Proof.
  intros m n0 kappa sigma alpha beta gamma d e W W' Hm Hn Hkappa Hsigma Halpha Hbeta Hgamma Hpos.
  replace (_ / _) with (kappa ^ 2 * sigma ^ 2 * INR m / (gamma / 2 * INR n0)) by (field; lra).
  apply isotropic_stability; auto using lowrank_sparse_penalty_convex. lra.
Qed.

Theorem zhang2015_remark7_holds : zhang2015_remark7.
Proof.
  intros m n0 kappa sigma mu d e W W' Hm Hn Hkappa Hsigma Hmu Hone.
  replace (_ / (2 * _)) with (kappa ^ 2 * sigma ^ 2 * INR m / (2 / mu * INR n0))
    by (rewrite Hone; field; lra).
  apply isotropic_stability; try assumption.
  - apply Rdiv_lt_0_compat; lra.
  - intros t U V _. rewrite frobenius_mix. lra.
Qed.

(** ** Theorems 5, 7 and 9 as printed: each is a factor of at least 1 times a sharp value *)

Lemma loosen d m e W W' sharp factor printed :
  loss_change m d e W W' <= sharp -> 1 <= factor -> printed = factor * sharp ->
  loss_change m d e W W' <= printed.
Proof. intros Hsharp Hfactor ->. assert (0 <= loss_change m d e W W') by apply Rabs_pos. nra. Qed.

Theorem zhang2015_theorem5_holds : zhang2015_theorem5.
Proof.
  intros m n0 kappa sigma alpha beta d e W W' Hm Hn Hkappa Hsigma Halpha Hbeta Hpos Hvalid Hfits.
  eapply loosen with (factor := 2).
  - now apply (mtlbounds_zhang_theorem5_holds m n0 kappa sigma alpha beta).
  - lra.
  - field. lra.
Qed.

Theorem zhang2015_theorem7_holds : zhang2015_theorem7.
Proof.
  intros m n0 kappa sigma alpha beta d e W W' Hm Hn Hkappa Hsigma Halpha Hbeta.
  intros [Hbelow|Hone] Hpos Hvalid Hfits.
  - eapply loosen with (factor := 2 * beta / (alpha + beta)).
    + apply (mtlbounds_zhang_theorem7_holds m n0 kappa sigma alpha beta); (assumption || lra).
    + apply (Rmult_le_reg_r _ _ _ Hpos). field_simplify; lra.
    + field. lra.
  - apply (INR_eq m 1) in Hone as ->. eapply loosen with (factor := 2).
    + apply (isotropic_stability 1 n0 kappa sigma (alpha + beta) d _ e W W' Hm Hn Hkappa Hsigma Hpos
        (one_task_penalty_convex d alpha beta) Hvalid Hfits).
    + lra.
    + field. lra.
Qed.

Theorem zhang2015_theorem9_holds : zhang2015_theorem9.
Proof.
  intros m n0 kappa sigma alpha beta gamma d e W W' Hm Hn Hkappa Hsigma Halpha Hbeta Hgamma Hpos.
  intros Hvalid Hfits. eapply loosen with (factor := sqrt 2 * sqrt (INR m)).
  - now apply (mtlbounds_zhang_theorem9_holds m n0 kappa sigma alpha beta gamma).
  - rewrite <- sqrt_mult by lra. apply le_sqrt. lra.
  - field. lra.
Qed.
