(** The trace norm: it is convex, and lies between the length of any column and their sum. *)
From MTL Require Export Zhang.Vectors.

Definition zero : matrix := fun _ _ => 0.

Lemma inner_sym m d V W : inner m d V W = inner m d W V.
Proof. apply Sum_ext. intros i _. apply dot_comm. Qed.

Lemma inner_zero m d W : inner m d zero W = 0.
Proof. apply Sum_zero. intros i _. apply dot_zero. Qed.

Lemma inner_mix m d t V W U :
  inner m d (mix t V W) U = t * inner m d V U + (1 - t) * inner m d W U.
Proof. unfold inner. termwise. intros i _. apply dot_mix. Qed.

Lemma inner_difference m d V W U : inner m d (difference V W) U = inner m d V U - inner m d W U.
Proof. unfold inner. termwise. intros i _. apply dot_difference. Qed.

Lemma frobenius_nonneg m d W : 0 <= frobenius_squared m d W.
Proof. apply Sum_pos. intros i _. apply dot_pos. Qed.

Lemma column_le_frobenius m d W i :
  (i < m)%nat -> l2_norm d (W i) * l2_norm d (W i) <= frobenius_squared m d W.
Proof.
  rewrite length_squared. apply (term_le_Sum m (fun i => dot d (W i) (W i))).
  intros j _. apply dot_pos.
Qed.

(** ** Contractions *)

Lemma contraction_zero m d : contraction m d zero.
Proof.
  intros a. unfold dot at 1. rewrite Sum_zero; [apply dot_pos|]. intros k _.
  unfold combination, zero. rewrite Sum_zero; intros; ring.
Qed.

Lemma contraction_column m d U i : contraction m d U -> (i < m)%nat -> l2_norm d (U i) <= 1.
Proof.
  intros HU Hi. apply length_at_most; [lra|]. specialize (HU (identity i)).
  rewrite dot_identity, identity_same in HU by assumption.
  replace (combination m (identity i) U) with (U i) in HU; [lra|].
  extensionality k. symmetry. now apply (Sum_identity m i (fun j => U j k)).
Qed.

Lemma contraction_rank_one m d b u :
  dot m b b <= 1 -> dot d u u <= 1 -> contraction m d (fun i k => b i * u k).
Proof.
  intros Hb Hu a. replace (combination m a _) with (fun k => dot m a b * u k).
  - rewrite dot_scal, (dot_comm d u), dot_scal.
    pose proof (dot_cauchy_schwarz m a b). pose proof (dot_pos m a).
    assert (0 <= dot m a b * dot m a b) by nra. nra.
  - extensionality k. rewrite Rmult_comm. unfold dot, combination. termwise. intros i _. ring.
Qed.

Lemma contraction_diagonal m s :
  (forall i, s i * s i <= 1) -> contraction m m (fun i k => s i * identity i k).
Proof.
  intros Hs a. apply Sum_le. intros k Hk.
  replace (combination m a _ k) with (a k * s k); [specialize (Hs k); nra|].
  rewrite <- (Sum_identity m k (fun i => a i * s i) Hk). apply Sum_ext. intros i _.
  rewrite identity_sym. ring.
Qed.

Lemma inner_le_columns m d U W :
  contraction m d U -> inner m d U W <= Sum m (fun i => l2_norm d (W i)).
Proof.
  intros HU. apply Sum_le. intros i Hi. eapply Rle_trans; [apply dot_le_lengths|].
  pose proof (contraction_column m d U i HU Hi). pose proof (length_nonneg d (W i)). nra.
Qed.

(** ** The norm *)

(** The supremum in the definition is a true one. *)
Lemma trace_norm_is_lub m d W :
  is_lub (fun x => exists U, contraction m d U /\ x = inner m d U W) (trace_norm m d W).
Proof.
  apply (sup_is_lub _ (inner m d zero W) (Sum m (fun i => l2_norm d (W i)))).
  - exists zero. auto using contraction_zero.
  - intros x (U & HU & ->). now apply inner_le_columns.
Qed.

Lemma trace_norm_ge m d U W : contraction m d U -> inner m d U W <= trace_norm m d W.
Proof. intros HU. apply trace_norm_is_lub. eauto. Qed.

Lemma trace_norm_le m d W c :
  (forall U, contraction m d U -> inner m d U W <= c) -> trace_norm m d W <= c.
Proof. intros Hc. apply trace_norm_is_lub. intros x (U & HU & ->). auto. Qed.

Lemma trace_norm_nonneg m d W : 0 <= trace_norm m d W.
Proof. rewrite <- (inner_zero m d W). apply trace_norm_ge, contraction_zero. Qed.

Lemma trace_norm_zero m d : trace_norm m d zero = 0.
Proof.
  apply Rle_antisym; [|apply trace_norm_nonneg].
  apply trace_norm_le. intros U _. rewrite inner_sym, inner_zero. lra.
Qed.

Lemma trace_norm_le_columns m d W : trace_norm m d W <= Sum m (fun i => l2_norm d (W i)).
Proof. apply trace_norm_le. intros U. apply inner_le_columns. Qed.

Lemma column_le_trace_norm m d W i : (i < m)%nat -> l2_norm d (W i) <= trace_norm m d W.
Proof.
  intros Hi. set (U := fun j k => identity i j * direction d (W i) k).
  replace (l2_norm d (W i)) with (inner m d U W).
  - apply trace_norm_ge, contraction_rank_one; [|apply direction_short].
    rewrite dot_identity, identity_same by assumption. lra.
  - rewrite <- direction_dot, <- (Sum_identity m i (fun j => dot d (direction d (W i)) (W j)) Hi).
    apply Sum_ext. intros j _. apply dot_scal.
Qed.

Theorem trace_norm_convex m d : convex (trace_norm m d).
Proof.
  intros t V W Ht. apply trace_norm_le. intros U HU.
  rewrite inner_sym, inner_mix, !(inner_sym _ _ _ U).
  pose proof (trace_norm_ge m d U V HU). pose proof (trace_norm_ge m d U W HU). nra.
Qed.

Theorem squared_trace_norm_convex m d : convex (fun W => trace_norm m d W ^ 2).
Proof.
  intros t V W Ht. set (a := trace_norm m d V). set (b := trace_norm m d W).
  apply Rle_trans with ((t * a + (1 - t) * b) ^ 2).
  - apply pow_incr. split; [apply trace_norm_nonneg|now apply trace_norm_convex].
  - assert (0 <= t * (1 - t) * (a - b) ^ 2) by (apply Rmult_le_pos; [nra|apply pow2_ge_0]). lra.
Qed.

(** ** The entrywise norm *)

Theorem entrywise_norm_convex m d : convex (entrywise_norm m d).
Proof.
  intros t V W Ht. unfold entrywise_norm. termwise. intros i _. termwise. intros k _.
  eapply Rle_trans; [apply Rabs_triang|].
  rewrite !Rabs_mult, (Rabs_pos_eq t), (Rabs_pos_eq (1 - t)); lra.
Qed.

Lemma entrywise_norm_nonneg m d W : 0 <= entrywise_norm m d W.
Proof. apply Sum_pos. intros i _. apply Sum_pos. auto using Rabs_pos. Qed.

Lemma entrywise_norm_zero m d : entrywise_norm m d zero = 0.
Proof. apply Sum_zero. intros i _. apply Sum_zero. intros k _. apply Rabs_R0. Qed.

Lemma column_le_entrywise_norm m d W i : (i < m)%nat -> l2_norm d (W i) <= entrywise_norm m d W.
Proof.
  intros Hi. eapply Rle_trans; [apply length_le_abs_sum|].
  apply (term_le_Sum m (fun i => Sum d (fun k => Rabs (W i k)))); [|assumption].
  intros j _. apply Sum_pos. auto using Rabs_pos.
Qed.
