(** The catalogue's bounds on the loss and on the weights of a fit. *)
From MTL Require Import Zhang.Radius Zhang.Statements.

Theorem zhang2015_theorem4_holds : zhang2015_theorem4.
Proof.
  intros m n0 kappa sigma eta lambda1 d S W i z Omega P _ Hn Hkappa Hsigma _ Hlambda.
  intros HOmega Heigen HS Hmin Hi Hz. apply loss_within_radius, le_sqrt; try assumption.
  pose proof (penalty_at_fit _ _ _ _ _ _ _ _ _ Hn HS Hmin (Req_le _ _ (trace_form_zero m d P))).
  pose proof (column_le_trace_form m Omega P HOmega d W i Hi).
  pose proof (trace_form_nonneg m Omega P HOmega d W). specialize (Heigen (identity i)).
  rewrite diagonal_entry, dot_identity, identity_same in Heigen by assumption. nra.
Qed.

Theorem zhang2015_theorem6_holds : zhang2015_theorem6.
Proof.
  intros m n0 kappa sigma eta alpha beta d S W i z _ Hn Hkappa Hsigma _ Halpha _ Hbeta.
  intros HS Hmin Hi Hz.
  assert (Hpenalty : trace_penalty m d alpha beta W <= INR m * eta).
  { apply (penalty_at_fit _ _ _ _ _ _ _ _ _ Hn HS Hmin). unfold trace_penalty.
    rewrite trace_norm_zero, frobenius_zero. lra. }
  eapply Rle_trans.
  - apply (loss_within_radius d kappa sigma eta), (below_root beta alpha (INR m * eta)); auto.
    pose proof (column_le_trace_norm m d W i Hi). pose proof (column_le_frobenius m d W i Hi).
    unfold trace_penalty in Hpenalty. nra.
  - replace (2 * beta * (INR m * eta)) with (2 * INR m * eta * beta) by ring. lra.
Qed.

Theorem zhang2015_theorem8_holds : zhang2015_theorem8.
Proof.
  intros m n0 kappa sigma eta alpha beta d S W i z _ Hn Hkappa Hsigma _ Halpha Hbeta Hpos.
  intros HS Hmin Hi Hz. apply loss_within_radius, below_sqrt; try assumption.
  assert (squared_trace_penalty m d alpha beta W <= INR m * eta).
  { apply (penalty_at_fit _ _ _ _ _ _ _ _ _ Hn HS Hmin). unfold squared_trace_penalty.
    rewrite trace_norm_zero, frobenius_zero. lra. }
  pose proof (column_le_squared_trace m d alpha beta W i Halpha Hbeta Hi). lra.
Qed.

Theorem zhang2015_theorem10_holds : zhang2015_theorem10.
Proof.
  intros m n0 kappa sigma eta alpha beta gamma d S W i z theta _ Hn Hkappa Hsigma _.
  intros Halpha Hbeta Hgamma Hpos HS Hmin Hi Hz.
  pose proof (penalty_at_fit _ _ _ _ _ _ _ _ _ Hn HS Hmin
    (lowrank_sparse_zero m d alpha beta gamma Halpha Hbeta Hgamma)).
  pose proof (column_le_lowrank_sparse m d alpha beta gamma Halpha Hbeta Hgamma W i Hi).
  eapply Rle_trans.
  - apply (loss_within_radius d kappa sigma eta), (below_root (gamma / 2) theta (INR m * eta));
      auto; unfold theta; lra.
  - replace (2 * (gamma / 2) * (INR m * eta)) with (INR m * eta * gamma) by field.
    right. field. lra.
Qed.

Theorem mtlbounds_radius_holds : mtlbounds_radius.
Proof.
  intros m n0 rho theta K_ii d S W i K P h Hm Hn _ Htheta Hentry Hrho HK Hconvex Hzero Hnorm Hii.
  intros HS Hmin Hi.
  pose proof (general_radius m d n0 S K P h W rho Hn HK Hconvex Hzero HS Hmin) as Hpenalty.
  pose proof (column_le_trace_form m K P HK d W i Hi) as Hcolumn. rewrite Hii in Hcolumn.
  specialize (Hnorm W). eapply Rle_trans.
  - apply (below_root (2 / K_ii) theta (INR m * rho)); [apply Rdiv_lt_0_compat; lra|].
    apply (Rmult_le_reg_l K_ii); [assumption|]. field_simplify; nra.
  - (* The catalogue has the same root, in the form that does not cancel. *)
    replace (2 * (2 / K_ii) * (INR m * rho)) with (4 * INR m * rho / K_ii) by (field; lra).
    assert (0 < 4 * INR m * rho / K_ii) by (apply Rdiv_lt_0_compat; nra).
    set (root := sqrt _). assert (0 < root) by (apply sqrt_lt_R0; nra).
    assert (Hroot : root * root = theta ^ 2 + 4 * INR m * rho / K_ii) by (apply sqrt_sqrt; nra).
    replace (2 * INR m * rho) with ((root * root - theta ^ 2) * K_ii / 2)
      by (rewrite Hroot; field; lra).
    right. field. lra.
Qed.

Theorem mtlbounds_radius_squared_trace_holds : mtlbounds_radius_squared_trace.
Proof.
  intros m n0 rho alpha beta d S W i _ Hn _ Halpha Hbeta Hpos HS Hmin Hi.
  apply below_sqrt; [assumption|]. eapply Rle_trans.
  - now apply (column_le_squared_trace m).
  - now apply (squared_trace_radius m d n0 S).
Qed.
