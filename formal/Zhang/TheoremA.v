(** Theorem A: a strongly convex regularizer makes the model stable. *)
From MTL Require Export Zhang.Penalties.

(** A strongly convex function grows quadratically away from its minimizer. *)
Lemma growth q F W V :
  strongly_convex q F -> minimizes F W -> q (difference V W) / 2 <= F V - F W.
Proof.
  intros Hconvex Hmin. apply (le_in_the_limit _ _ (q (difference V W) / 2)). intros t Ht.
  specialize (Hmin (mix t V W)). specialize (Hconvex t V W ltac:(lra)).
  apply (Rmult_le_reg_l t); lra.
Qed.

(** How far the loss at z lies below its chord. *)
Definition convexity_gap d t (V W : matrix) i z :=
  t * loss d (V i) z + (1 - t) * loss d (W i) z - loss d (mix t V W i) z.

Lemma convexity_gap_nonneg d t V W i z :
  convex_cost z -> 0 <= t <= 1 -> 0 <= convexity_gap d t V W i z.
Proof.
  intros Hz Ht. unfold convexity_gap, loss. rewrite dot_mix.
  specialize (Hz t (dot d (V i) (input z)) (dot d (W i) (input z)) Ht). lra.
Qed.

Lemma objective_convex m d n S q g : every_point m n S convex_cost ->
  strongly_convex q g -> strongly_convex q (objective m d n S g).
Proof.
  intros HS Hg t V W Ht. specialize (Hg t V W Ht).
  set (fit := fun W : matrix =>
    Sum m (fun i => / INR (n i) * Sum (n i) (fun j => loss d (W i) (S i j)))).
  enough (fit (mix t V W) <= t * fit V + (1 - t) * fit W) by (unfold objective, fit in *; lra).
  unfold fit. termwise. intros i Hi. termwise. intros j Hj.
  pose proof (convexity_gap_nonneg d t V W i (S i j) (HS i j Hi Hj) Ht).
  pose proof (inverse_count (n i)). unfold convexity_gap in *. nra.
Qed.

(** Removing a point is giving it the cost 0. *)
Definition blank := {| input := fun _ => 0; cost := fun _ => 0 |}.
Definition kept e i j := if Nat.eqb (removed e i) j then blank else sample e i j.

Lemma reduced_as_objective m d n e g : (forall i, (i < m)%nat -> (removed e i < n i)%nat) ->
  reduced_objective m d n e g = objective m d n (kept e) g.
Proof.
  intros Hremoved. extensionality W. unfold reduced_objective, objective.
  match goal with |- ?all + _ - ?lost = ?rest + _ => enough (all - lost = rest) by lra end.
  termwise. intros i Hi.
  rewrite <- (Sum_identity (n i) _ (fun j => loss d (W i) (sample e i j)) (Hremoved i Hi)).
  termwise. intros j _. unfold kept, identity, loss.
  destruct (Nat.eqb (removed e i) j); simpl; ring.
Qed.

Lemma reduced_objective_convex m d n kappa sigma sigma_eval e q g :
  valid_trial m d n kappa sigma sigma_eval e ->
  strongly_convex q g -> strongly_convex q (reduced_objective m d n e g).
Proof.
  intros [Hsample Htest]. rewrite reduced_as_objective by apply Htest.
  apply objective_convex. intros i j Hi Hj. unfold kept. destruct (Nat.eqb (removed e i) j).
  - intros t p p' _. simpl. lra.
  - now apply Hsample.
Qed.

Lemma loss_lipschitz d kappa sigma z V W i : 0 <= sigma -> lipschitz_point d kappa sigma z ->
  Rabs (loss d (V i) z - loss d (W i) z) <= sigma * kappa * l2_norm d (difference V W i).
Proof.
  intros Hsigma [Hinput Hcost]. eapply Rle_trans; [apply Hcost|].
  rewrite <- dot_difference, Rmult_assoc. apply Rmult_le_compat_l; [assumption|].
  eapply Rle_trans; [apply abs_dot_le|]. pose proof (length_nonneg d (difference V W i)). nra.
Qed.

Section Stability.
  Variables (m d : nat) (kappa sigma sigma_eval : R).
  Variables (q g : matrix -> R) (e : trial) (W W' : matrix).
  Hypotheses (kappa_pos : 0 < kappa) (sigma_pos : 0 < sigma) (sigma_eval_nonneg : 0 <= sigma_eval).
  Hypothesis g_convex : strongly_convex q g.

  Let moved i := l2_norm d (difference W W' i).

  (** Each objective exceeds its minimum at the other's minimizer. Add the two statements: only
      the removed losses remain. *)
  Lemma fits_are_close n :
    valid_trial m d n kappa sigma sigma_eval e -> fits m d n g e W W' ->
    (q (difference W W') + q (difference W' W)) / 2
    <= sigma * kappa * Sum m (fun i => / INR (n i) * moved i).
  Proof.
    intros Hvalid [Hfull Hreduced].
    apply (growth q _ _ W) in Hreduced; [|eapply reduced_objective_convex; eassumption].
    destruct Hvalid as [Hsample Htest].
    apply (growth q _ _ W') in Hfull;
      [|apply objective_convex; [intros i j Hi Hj; now apply Hsample|assumption]].
    set (lost := fun V : matrix =>
      Sum m (fun i => / INR (n i) * loss d (V i) (sample e i (removed e i)))).
    apply Rle_trans with (lost W' - lost W); [unfold reduced_objective, lost in *; lra|].
    unfold lost. termwise. intros i Hi.
    destruct (Hsample i (removed e i) Hi (proj1 (Htest i Hi))) as [Hpoint _].
    apply (loss_lipschitz _ _ _ _ W W' i), abs_le_iff in Hpoint; [|lra].
    pose proof (inverse_count (n i)). unfold moved. nra.
  Qed.

  Lemma loss_change_le n : valid_trial m d n kappa sigma sigma_eval e ->
    loss_change m d e W W' <= sigma_eval * kappa * Sum m (fun i => 1 * moved i).
  Proof.
    intros [_ Htest]. rewrite <- Sum_scal. apply Sum_abs_le. intros i Hi. rewrite Rmult_1_l.
    apply loss_lipschitz; [assumption|now apply Htest].
  Qed.

  Theorem stability_unequal n Q Q_n : 0 < Q -> 0 < Q_n ->
    controls m d q (fun _ => 1) Q -> controls m d q (fun i => / INR (n i)) Q_n ->
    valid_trial m d n kappa sigma sigma_eval e -> fits m d n g e W W' ->
    loss_change m d e W W' <= sigma * sigma_eval * kappa ^ 2 * sqrt (Q * Q_n).
  Proof.
    intros HQ HQn Hplain Hweighted Hvalid Hfits.
    pose proof (fits_are_close n Hvalid Hfits) as Hclose.
    set (size := (q (difference W W') + q (difference W' W)) / 2) in *.
    assert (Hboth :
      forall a C, controls m d q a C -> Sum m (fun i => a i * moved i) ^ 2 <= C * size).
    { intros a C HC. pose proof (HC (difference W W')) as Hforth.
      pose proof (HC (difference W' W)) as Hback.
      rewrite (Sum_ext _ _ (fun i => a i * moved i)) in Hback; [unfold size, moved in *; lra|].
      intros i _. unfold moved, l2_norm, difference. do 2 f_equal. apply Sum_ext. intros k _.
      ring. }
    apply Hboth in Hplain, Hweighted. eapply Rle_trans; [apply (loss_change_le n Hvalid)|].
    set (plain := Sum m (fun i => 1 * moved i)) in *.
    set (weighted := Sum m (fun i => / INR (n i) * moved i)) in *.
    assert (Hc : 0 < sigma * kappa) by nra. set (c := sigma * kappa) in *.
    assert (Hweighted_le : weighted <= c * Q_n).
    { assert (weighted ^ 2 <= Q_n * (c * weighted)) by nra. assert (0 < c * Q_n) by nra. nra. }
    assert (Hsize : size <= c * (c * Q_n)) by nra.
    assert (Hplain_le : plain <= c * sqrt (Q * Q_n)).
    { pose proof (sqrt_pos (Q * Q_n)). apply le_of_squares; [nra|].
      replace (_ * (c * sqrt _)) with (c * c * (sqrt (Q * Q_n) * sqrt (Q * Q_n))) by ring.
      rewrite sqrt_sqrt by nra. apply (Rmult_le_compat_l Q) in Hsize; lra. }
    apply (Rmult_le_compat_l (sigma_eval * kappa)) in Hplain_le; [unfold c in *; lra|].
    apply Rmult_le_pos; lra.
  Qed.

  Theorem stability_equal n0 Q : 1 <= INR n0 -> 0 < Q -> controls m d q (fun _ => 1) Q ->
    valid_trial m d (fun _ => n0) kappa sigma sigma_eval e -> fits m d (fun _ => n0) g e W W' ->
    loss_change m d e W W' <= sigma * sigma_eval * kappa ^ 2 * Q / INR n0.
  Proof.
    intros Hn HQ Hplain Hvalid Hfits.
    assert (Hinverse : 0 < / INR n0) by (apply Rinv_0_lt_compat; lra).
    assert (Hsquare : 0 < / INR n0 * / INR n0) by nra.
    eapply Rle_trans.
    - apply (stability_unequal (fun _ => n0) Q (/ INR n0 * / INR n0 * Q)); try assumption; [nra|].
      intros V. specialize (Hplain V). rewrite (Sum_scal m 1) in Hplain.
      rewrite (Sum_scal m (/ INR n0)).
      apply (Rmult_le_compat_l (/ INR n0 * / INR n0)) in Hplain; lra.
    - replace (Q * _) with ((Q / INR n0) ^ 2) by (field; lra). rewrite sqrt_pow2; [lra|nra].
  Qed.
End Stability.
