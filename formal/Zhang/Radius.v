(** How large the fitted weights, and so the losses, can be. *)
From MTL Require Export Base.Means Zhang.TheoremA.

(** ** From the comparison with W = 0, as in Zhang's Theorems 4, 6, 8 and 10 *)

(** If no loss at V is more than c above that at the fit W, then V saves at most m c of g. *)
Lemma penalty_saved m d n0 S g W V c : 1 <= INR n0 ->
  minimizes (objective m d (fun _ => n0) S g) W ->
  (forall i j, (i < m)%nat -> (j < n0)%nat -> loss d (V i) (S i j) - loss d (W i) (S i j) <= c) ->
  g W - g V <= INR m * c.
Proof.
  intros Hn Hmin Hloss. specialize (Hmin V). unfold objective in Hmin.
  set (fit := fun U : matrix => Sum m (fun i => / INR n0 * Sum n0 (fun j => loss d (U i) (S i j)))).
  enough (fit V - fit W <= INR m * c) by (unfold fit in *; lra).
  unfold fit. rewrite <- Sum_sub, <- Sum_const. apply Sum_le. intros i Hi.
  rewrite <- Rmult_minus_distr_l, <- Sum_sub. apply mean_le; auto.
Qed.

Lemma penalty_at_fit m d n0 S g W kappa sigma eta : 1 <= INR n0 ->
  every_point m (fun _ => n0) S (fun z => admissible d kappa sigma z /\ cost z 0 <= eta) ->
  minimizes (objective m d (fun _ => n0) S g) W -> g zero <= 0 -> g W <= INR m * eta.
Proof.
  intros Hn HS Hmin Hzero. enough (g W - g zero <= INR m * eta) by lra.
  apply (penalty_saved m d n0 S); try assumption. intros i j Hi Hj.
  destruct (HS i j Hi Hj) as [(_ & _ & Hnonneg) Heta]. unfold loss, zero. rewrite dot_zero.
  specialize (Hnonneg (dot d (W i) (input (S i j)))). lra.
Qed.

Lemma loss_within_radius d kappa sigma eta z (w : nat -> R) r : 0 < kappa -> 0 < sigma ->
  admissible d kappa sigma z /\ cost z 0 <= eta -> l2_norm d w <= r ->
  loss d w z <= sigma * kappa * r + eta.
Proof.
  intros Hkappa Hsigma [[[Hinput Hcost] _] Heta] Hr.
  specialize (Hcost (dot d w (input z)) 0). rewrite Rminus_0_r in Hcost. apply abs_le_iff in Hcost.
  assert (Rabs (dot d w (input z)) <= kappa * r).
  { eapply Rle_trans; [apply abs_dot_le|]. rewrite Rmult_comm.
    apply Rmult_le_compat; auto using length_nonneg. }
  unfold loss. nra.
Qed.

(** Solving a quadratic inequality, by completing the square. *)
Lemma below_root a b c x : 0 < a -> b * x + a / 2 * x ^ 2 <= c ->
  x <= (sqrt (b ^ 2 + 2 * a * c) - b) / a.
Proof.
  intros Ha Hx. assert (a * x + b <= sqrt (b ^ 2 + 2 * a * c)) by (apply le_sqrt; nra).
  apply (Rmult_le_reg_l a); [assumption|]. field_simplify; lra.
Qed.

Lemma below_sqrt a c x : 0 < a -> a * x ^ 2 <= c -> x <= sqrt (c / a).
Proof.
  intros Ha Hx. apply le_sqrt, (Rmult_le_reg_l a); [assumption|]. field_simplify; lra.
Qed.

Lemma column_le_squared_trace m d alpha beta W i : 0 <= alpha -> 0 <= beta -> (i < m)%nat ->
  (alpha + beta) * l2_norm d (W i) ^ 2 <= 2 * squared_trace_penalty m d alpha beta W.
Proof.
  intros Halpha Hbeta Hi. unfold squared_trace_penalty.
  pose proof (column_le_frobenius m d W i Hi).
  assert (l2_norm d (W i) ^ 2 <= trace_norm m d W ^ 2)
    by (apply pow_incr; auto using length_nonneg, column_le_trace_norm).
  nra.
Qed.

(** ** From the comparison with t W, as t tends to 1 *)

Lemma penalty_saved_by_shrinking m d n0 S g W rho t : 1 <= INR n0 -> 0 < t < 1 ->
  every_point m (fun _ => n0) S (slope_at_most rho) ->
  minimizes (objective m d (fun _ => n0) S g) W ->
  t * (g W - g (mix t W zero)) <= (1 - t) * (INR m * rho).
Proof.
  intros Hn Ht HS Hmin.
  replace ((1 - t) * _) with (t * (INR m * ((1 - t) * rho / t))) by (field; lra).
  apply Rmult_le_compat_l; [lra|]. apply (penalty_saved m d n0 S); try assumption.
  intros i j Hi Hj. unfold loss. rewrite dot_mix. unfold zero.
  rewrite dot_zero, Rmult_0_r, Rplus_0_r. set (p := dot d (W i) _).
  destruct (HS i j Hi Hj (t * p)) as (s & Hslope & Hsubgradient). specialize (Hsubgradient p).
  apply Rle_trans with ((1 - t) * - (p * s)); [lra|].
  apply (Rmult_le_reg_l t); [lra|]. replace (t * (_ / t)) with ((1 - t) * rho) by (field; lra). nra.
Qed.

(** The part [square] of g shrinks like t^2, and the part [norm] at least like t. *)
Theorem shrinking_bound m d n0 S g W rho square norm : 1 <= INR n0 -> 0 <= square ->
  every_point m (fun _ => n0) S (slope_at_most rho) ->
  minimizes (objective m d (fun _ => n0) S g) W ->
  (forall t, 0 < t < 1 -> (1 - t * t) * square + (1 - t) * norm <= g W - g (mix t W zero)) ->
  2 * square + norm <= INR m * rho.
Proof.
  intros Hn Hsquare HS Hmin Hshrinks.
  apply (le_in_the_limit _ _ (3 * square + norm)). intros s Hs.
  assert (Ht : 0 < 1 - s < 1) by lra. specialize (Hshrinks _ Ht).
  pose proof (penalty_saved_by_shrinking m d n0 S g W rho _ Hn Ht HS Hmin) as Hsaved.
  apply (Rmult_le_compat_l (1 - s)) in Hshrinks; [|lra].
  assert (0 <= s * s * s * square) by (repeat apply Rmult_le_pos; lra).
  apply (Rmult_le_reg_l s); lra.
Qed.

Lemma difference_zero W : difference W zero = W.
Proof. extensionality i. extensionality k. unfold difference, zero. ring. Qed.

Theorem general_radius m d n0 S K P h W rho : 1 <= INR n0 ->
  definite_with_inverse m K P -> convex h -> h zero = 0 ->
  every_point m (fun _ => n0) S (slope_at_most rho) ->
  minimizes (objective m d (fun _ => n0) S (general_penalty m d P h)) W ->
  trace_form m d P W + h W <= INR m * rho.
Proof.
  intros Hn HK Hconvex Hzero HS Hmin. pose proof (trace_form_nonneg m K P HK d W).
  enough (2 * (trace_form m d P W / 2) + h W <= INR m * rho) by lra.
  eapply shrinking_bound; try eassumption; [lra|]. intros t Ht.
  specialize (Hconvex t W zero ltac:(lra)). rewrite Hzero in Hconvex. unfold general_penalty.
  rewrite trace_form_mix, trace_form_zero, difference_zero. lra.
Qed.

Theorem squared_trace_radius m d n0 S alpha beta W rho : 1 <= INR n0 -> 0 <= alpha -> 0 <= beta ->
  every_point m (fun _ => n0) S (slope_at_most rho) ->
  minimizes (objective m d (fun _ => n0) S (squared_trace_penalty m d alpha beta)) W ->
  2 * squared_trace_penalty m d alpha beta W <= INR m * rho.
Proof.
  intros Hn Halpha Hbeta HS Hmin. rewrite <- (Rplus_0_r (2 * _)).
  eapply shrinking_bound; try eassumption; unfold squared_trace_penalty.
  - pose proof (frobenius_nonneg m d W). pose proof (pow2_ge_0 (trace_norm m d W)). nra.
  - intros t Ht. pose proof (trace_norm_convex m d t W zero ltac:(lra)) as Hconvex.
    rewrite trace_norm_zero in Hconvex.
    assert (Hsquare : trace_norm m d (mix t W zero) ^ 2 <= (t * trace_norm m d W) ^ 2)
      by (apply pow_incr; split; [apply trace_norm_nonneg|lra]).
    apply (Rmult_le_compat_l alpha) in Hsquare; [|assumption].
    rewrite frobenius_mix, frobenius_zero, difference_zero. lra.
Qed.
