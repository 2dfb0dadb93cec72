(** Every regularizer is strongly convex. Nothing about them is assumed. *)
From MTL Require Export Zhang.Coupling.

(** [g] is 1-strongly convex in the norm whose square is [q]. *)
Definition strongly_convex (q g : matrix -> R) := forall t V W, 0 <= t <= 1 ->
  g (mix t V W) <= t * g V + (1 - t) * g W - t * (1 - t) / 2 * q (difference V W).

Lemma frobenius_mix m d t V W : frobenius_squared m d (mix t V W) =
  t * frobenius_squared m d V + (1 - t) * frobenius_squared m d W
  - t * (1 - t) * frobenius_squared m d (difference V W).
Proof.
  unfold frobenius_squared, inner, dot, mix, difference.
  termwise. intros i _. termwise. intros k _. ring.
Qed.

Lemma trace_form_mix m d P t V W : trace_form m d P (mix t V W) =
  t * trace_form m d P V + (1 - t) * trace_form m d P W
  - t * (1 - t) * trace_form m d P (difference V W).
Proof.
  unfold trace_form, quadratic, mix, difference.
  termwise. intros k _. termwise. intros i _. termwise. intros j _. ring.
Qed.

Lemma trace_form_zero m d P : trace_form m d P zero = 0.
Proof. apply Sum_zero. intros k _. rewrite quadratic_as_dot. apply dot_zero. Qed.

Lemma frobenius_zero m d : frobenius_squared m d zero = 0.
Proof. apply inner_zero. Qed.

Theorem general_penalty_convex m d P h :
  convex h -> strongly_convex (trace_form m d P) (general_penalty m d P h).
Proof.
  intros Hh t V W Ht. specialize (Hh t V W Ht). unfold general_penalty.
  rewrite trace_form_mix. lra.
Qed.

Theorem covariance_penalty_convex m d P :
  strongly_convex (fun W => 2 * trace_form m d P W) (trace_form m d P).
Proof. intros t V W Ht. rewrite trace_form_mix. lra. Qed.

Theorem trace_penalty_convex m d alpha beta : 0 <= alpha ->
  strongly_convex (fun W => beta * frobenius_squared m d W) (trace_penalty m d alpha beta).
Proof.
  intros Halpha t V W Ht. unfold trace_penalty. rewrite frobenius_mix.
  pose proof (Rmult_le_compat_l _ _ _ Halpha (trace_norm_convex m d t V W Ht)). lra.
Qed.

Theorem squared_trace_penalty_convex m d alpha beta : 0 <= alpha ->
  strongly_convex (fun W => beta * frobenius_squared m d W) (squared_trace_penalty m d alpha beta).
Proof.
  intros Halpha t V W Ht. unfold squared_trace_penalty. rewrite frobenius_mix.
  pose proof (Rmult_le_compat_l _ _ _ Halpha (squared_trace_norm_convex m d t V W Ht)). lra.
Qed.

(** With one task the trace norm is the Frobenius norm, so alpha adds to the curvature. *)
Lemma trace_norm_one_task d W : trace_norm 1 d W ^ 2 = frobenius_squared 1 d W.
Proof.
  replace (trace_norm 1 d W) with (l2_norm d (W 0%nat)).
  - unfold frobenius_squared, inner. simpl. rewrite <- length_squared. ring.
  - pose proof (trace_norm_le_columns 1 d W) as Hupper. simpl in Hupper.
    pose proof (column_le_trace_norm 1 d W 0 Nat.lt_0_1). lra.
Qed.

Theorem one_task_penalty_convex d alpha beta : strongly_convex
  (fun W => (alpha + beta) * frobenius_squared 1 d W) (squared_trace_penalty 1 d alpha beta).
Proof.
  intros t V W Ht. unfold squared_trace_penalty. rewrite !trace_norm_one_task, frobenius_mix. lra.
Qed.

Section LowRankPlusSparse.
  Variables (m d : nat) (alpha beta gamma : R).
  Hypotheses (alpha_nonneg : 0 <= alpha) (beta_nonneg : 0 <= beta) (gamma_nonneg : 0 <= gamma).

  Let split_cost W L := parts_penalty m d alpha beta gamma L (difference W L).
  Let g := lowrank_sparse_penalty m d alpha beta gamma.

  Lemma parts_penalty_nonneg L S : 0 <= parts_penalty m d alpha beta gamma L S.
  Proof.
    pose proof (trace_norm_nonneg m d L). pose proof (entrywise_norm_nonneg m d S).
    pose proof (frobenius_nonneg m d L). pose proof (frobenius_nonneg m d S).
    unfold parts_penalty. nra.
  Qed.

  (** The infimum in the definition is a true one. *)
  Lemma cheapest_split W : is_lub (fun x => exists L, x = - split_cost W L) (- g W).
  Proof.
    unfold g, lowrank_sparse_penalty. rewrite Ropp_involutive.
    apply (sup_is_lub _ (- split_cost W zero) 0); [now exists zero|].
    intros x [L ->]. pose proof (parts_penalty_nonneg L (difference W L)). unfold split_cost. lra.
  Qed.

  Lemma lowrank_sparse_le W L : g W <= split_cost W L.
  Proof. apply Ropp_le_cancel, cheapest_split. now exists L. Qed.

  Lemma lowrank_sparse_ge W c : (forall L, c <= split_cost W L) -> c <= g W.
  Proof.
    intros Hc. apply Ropp_le_cancel, cheapest_split. intros x [L ->]. specialize (Hc L). lra.
  Qed.

  Lemma lowrank_sparse_ge_scaled W t c :
    0 <= t -> (forall L, c <= t * split_cost W L) -> c <= t * g W.
  Proof.
    intros [Ht|<-] Hc; [|specialize (Hc zero); lra].
    assert (Hcancel : t * (c / t) = c) by (field; lra).
    enough (c / t <= g W) by nra. apply lowrank_sparse_ge. intros L. specialize (Hc L). nra.
  Qed.

  Lemma lowrank_sparse_zero : g zero <= 0.
  Proof.
    eapply Rle_trans; [apply (lowrank_sparse_le zero zero)|]. unfold split_cost, parts_penalty.
    replace (difference zero zero) with zero
      by (extensionality i; extensionality k; unfold difference, zero; ring).
    rewrite trace_norm_zero, entrywise_norm_zero, frobenius_zero. lra.
  Qed.

  (** The parts are jointly convex, and |L + S|^2 <= 2 |L|^2 + 2 |S|^2 for their changes. *)
  Lemma split_convex t V W A B : 0 <= t <= 1 ->
    split_cost (mix t V W) (mix t A B) <= t * split_cost V A + (1 - t) * split_cost W B
      - t * (1 - t) / 2 * (gamma / 2 * frobenius_squared m d (difference V W)).
  Proof.
    intros Ht. unfold split_cost, parts_penalty. set (S := difference V A).
    set (T := difference W B).
    replace (difference (mix t V W) (mix t A B)) with (mix t S T)
      by (extensionality i; extensionality k; unfold S, T, difference, mix; ring).
    assert (Hparts : frobenius_squared m d (difference V W) <=
      2 * frobenius_squared m d (difference A B) + 2 * frobenius_squared m d (difference S T)).
    { unfold frobenius_squared, inner, dot, S, T, difference.
      termwise. intros i _. termwise. intros k _.
      pose proof (pow2_ge_0 (V i k - W i k - 2 * (A i k - B i k))). lra. }
    apply (Rmult_le_compat_l (t * (1 - t) * gamma)) in Hparts; [|apply Rmult_le_pos; nra].
    pose proof (Rmult_le_compat_l _ _ _ alpha_nonneg (trace_norm_convex m d t A B Ht)).
    pose proof (Rmult_le_compat_l _ _ _ beta_nonneg (entrywise_norm_convex m d t S T Ht)).
    rewrite !frobenius_mix. lra.
  Qed.

  Theorem lowrank_sparse_penalty_convex :
    strongly_convex (fun W => gamma / 2 * frobenius_squared m d W) g.
  Proof.
    intros t V W Ht. set (gain := t * (1 - t) / 2 * _).
    enough (g (mix t V W) + gain - (1 - t) * g W <= t * g V) by lra.
    apply lowrank_sparse_ge_scaled; [lra|]. intros A.
    enough (g (mix t V W) + gain - t * split_cost V A <= (1 - t) * g W) by lra.
    apply lowrank_sparse_ge_scaled; [lra|]. intros B.
    pose proof (lowrank_sparse_le (mix t V W) (mix t A B)).
    pose proof (split_convex t V W A B Ht). unfold gain. lra.
  Qed.

  Lemma column_le_lowrank_sparse W i : (i < m)%nat ->
    Rmin alpha beta * l2_norm d (W i) + gamma / 4 * l2_norm d (W i) ^ 2 <= g W.
  Proof.
    intros Hi. apply lowrank_sparse_ge. intros L. unfold split_cost, parts_penalty.
    pose proof (length_triangle d W L i) as Htriangle. set (S := difference W L) in *.
    pose proof (length_nonneg d (W i)). pose proof (length_nonneg d (L i)).
    pose proof (length_nonneg d (S i)). apply Rplus_le_compat.
    - pose proof (column_le_trace_norm m d L i Hi).
      pose proof (column_le_entrywise_norm m d S i Hi).
      unfold Rmin. destruct (Rle_dec alpha beta); nra.
    - pose proof (column_le_frobenius m d L i Hi). pose proof (column_le_frobenius m d S i Hi).
      pose proof (pow2_ge_0 (l2_norm d (L i) - l2_norm d (S i))).
      assert (l2_norm d (W i) ^ 2 <= 2 * (frobenius_squared m d L + frobenius_squared m d S))
        by nra.
      nra.
  Qed.
End LowRankPlusSparse.
