(** The norm tr(W K^-1 W^T) bounds the lengths of the columns: (1) of docs/proofs/stability.md. *)
From MTL Require Export Zhang.TraceNorm.

(** The squared norm [q] bounds the sum of the columns' lengths, with the weights [a]. *)
Definition controls m d (q : matrix -> R) (a : nat -> R) Q := forall W,
  Sum m (fun i => a i * l2_norm d (W i)) ^ 2 <= Q * q W.

Definition times m (K : matrix) v i := dot m (K i) v.

Lemma quadratic_as_dot m K a : quadratic m K a = dot m a (times m K a).
Proof. apply Sum_ext. intros i _. unfold times, dot. termwise. intros j _. ring. Qed.

Lemma quadratic_scaled_identity m c a : quadratic m (fun i j => identity i j * c) a = c * dot m a a.
Proof.
  unfold quadratic, dot. termwise. intros i Hi.
  rewrite <- (Sum_identity m i (fun j => c * (a i * a j)) Hi). apply Sum_ext. intros j _. ring.
Qed.

Lemma times_symmetric m K u v :
  (forall i j, K i j = K j i) -> dot m u (times m K v) = dot m v (times m K u).
Proof.
  intros HK. transitivity (Sum m (fun i => Sum m (fun j => K i j * u i * v j))).
  - apply Sum_ext. intros i _. unfold times, dot. termwise. intros j _. ring.
  - rewrite Sum_swap. apply Sum_ext. intros j _. unfold times, dot. termwise. intros i _.
    rewrite HK. ring.
Qed.

Section Definite.
  Variables (m : nat) (K P : matrix).
  Hypothesis definite : definite_with_inverse m K P.

  Lemma times_inverse u v : dot m u (times m K (times m P v)) = dot m u v.
  Proof.
    destruct definite as (_ & _ & Hinverse). apply Sum_ext. intros i Hi. f_equal.
    transitivity (Sum m (fun k => Sum m (fun j => v j * (K i k * P k j)))).
    - apply Sum_ext. intros k _. unfold times, dot. termwise. intros j _. ring.
    - rewrite Sum_swap, <- (Sum_identity m i v Hi). apply Sum_ext. intros j Hj.
      rewrite Sum_scal, Hinverse by assumption. ring.
  Qed.

  (** Expand the quadratic form of K at u - K^-1 v. *)
  Lemma young u v : 2 * dot m u v <= quadratic m K u + quadratic m P v.
  Proof.
    destruct definite as (Hsymmetric & Hnonneg & _). set (w := times m P v).
    assert (Hexpand : quadratic m K (fun i => u i - w i) = dot m u (times m K u)
      - dot m u (times m K w) - dot m w (times m K u) + dot m w (times m K w)).
    { unfold quadratic, times, dot. termwise. intros i _. termwise. intros j _. ring. }
    rewrite (times_symmetric m K w u Hsymmetric) in Hexpand. unfold w in Hexpand.
    rewrite !times_inverse, (dot_comm m (times m P v)), <- !quadratic_as_dot in Hexpand.
    specialize (Hnonneg (fun i => u i - times m P v i)). lra.
  Qed.

  Lemma trace_form_nonneg d W : 0 <= trace_form m d P W.
  Proof.
    apply Sum_pos. intros k _. pose proof (young (fun _ => 0) (fun i => W i k)) as H.
    rewrite (quadratic_as_dot m K), !dot_zero in H. lra.
  Qed.

  (** Apply [young] to the unit vectors along the columns, scaled by s a_i, for every s. *)
  Theorem coupling_controls d a Q :
    coupling_at_most m (fun i j => K i j * a i * a j) Q -> controls m d (trace_form m d P) a Q.
  Proof.
    intros (D & Htrace & Habove) W.
    assert (Hscaled : forall b, quadratic m K (fun i => a i * b i)
                                <= Sum m (fun i => D i * (b i * b i))).
    { intros b. eapply Rle_trans; [right|apply Habove].
      apply Sum_ext. intros i _. apply Sum_ext. intros j _. ring. }
    assert (HD : forall i, (i < m)%nat -> 0 <= D i).
    { intros i Hi. eapply Rle_trans; [apply definite|].
      eapply Rle_trans; [apply (Hscaled (identity i))|]. rewrite <- (Sum_identity m i D Hi).
      apply Sum_le. intros j _. unfold identity. destruct (Nat.eqb i j); lra. }
    rewrite <- Rsqr_pow2. apply discriminant; [pose proof (Sum_pos m D HD); lra|]. intros s.
    set (u := fun i => direction d (W i)).
    apply Rle_trans with (Sum d (fun k => 2 * dot m (fun i => a i * (s * u i k)) (fun i => W i k))).
    { right. rewrite Sum_scal, Rmult_assoc. f_equal. unfold dot. rewrite Sum_swap.
      termwise. intros i _. rewrite <- direction_dot. unfold dot, u. termwise. intros k _. ring. }
    eapply Rle_trans; [apply Sum_le; intros k _; apply young|].
    rewrite Sum_add. apply Rplus_le_compat_r.
    eapply Rle_trans; [apply Sum_le; intros k _; apply Hscaled|].
    apply Rle_trans with (s * s * Sum m D); [|nra]. rewrite Sum_swap. termwise. intros i Hi.
    apply Rle_trans with (s * s * D i * dot d (u i) (u i)).
    - unfold dot. termwise. intros k _. lra.
    - pose proof (direction_short d (W i)). specialize (HD i Hi).
      assert (0 <= s * s * D i) by nra. unfold u. nra.
  Qed.

  Lemma diagonal_entry i : (i < m)%nat -> quadratic m K (identity i) = K i i.
  Proof.
    intros Hi. rewrite quadratic_as_dot, dot_identity by assumption.
    unfold times. now rewrite dot_comm, dot_identity.
  Qed.

  Lemma diagonal_nonneg i : (i < m)%nat -> 0 <= K i i.
  Proof. intros Hi. rewrite <- diagonal_entry by assumption. apply definite. Qed.

  (** The case of one weight 1, and the others 0. *)
  Theorem column_le_trace_form d W i :
    (i < m)%nat -> l2_norm d (W i) ^ 2 <= K i i * trace_form m d P W.
  Proof.
    intros Hi. rewrite <- (Sum_identity m i (fun j => l2_norm d (W j)) Hi).
    apply coupling_controls. exists (fun j => identity i j * K i i). split.
    - rewrite Sum_identity by assumption. lra.
    - intros b. apply Sum_le. intros j _.
      rewrite (Sum_ext _ _ (fun k => identity i k * (K j k * identity i j * b j * b k)))
        by (intros; ring).
      rewrite Sum_identity by assumption. unfold identity.
      destruct (Nat.eqb_spec i j) as [->|]; lra.
  Qed.
End Definite.

Lemma coupling_scaled m K Q c :
  coupling_at_most m K Q -> coupling_at_most m (fun i j => K i j * c * c) (c * c * Q).
Proof.
  intros (D & Htrace & Habove). exists (fun i => c * c * D i). split.
  - rewrite Sum_scal. nra.
  - intros a. specialize (Habove (fun i => c * a i)).
    eapply Rle_trans; [|eapply Rle_trans; [apply Habove|]]; right.
    + apply Sum_ext. intros i _. apply Sum_ext. intros j _. ring.
    + apply Sum_ext. intros i _. ring.
Qed.

Lemma coupling_of_eigenvalues m K lambda :
  eigenvalues_at_most m K lambda -> coupling_at_most m K (INR m * lambda).
Proof.
  intros H. exists (fun _ => lambda). split.
  - rewrite Sum_const. lra.
  - intros a. rewrite Sum_scal. apply H.
Qed.

Lemma coupling_controls_sum m d K P Q : definite_with_inverse m K P ->
  coupling_at_most m K Q -> controls m d (trace_form m d P) (fun _ => 1) Q.
Proof.
  intros HK HQ. apply (coupling_controls m K P HK). replace Q with (1 * 1 * Q) by ring.
  now apply coupling_scaled.
Qed.

(** The case K = I is the Cauchy-Schwarz inequality. *)
Lemma frobenius_controls m d : controls m d (frobenius_squared m d) (fun _ => 1) (INR m).
Proof.
  intros W. rewrite <- Rsqr_pow2.
  eapply Rle_trans; [apply (dot_cauchy_schwarz m (fun _ => 1) (fun i => l2_norm d (W i)))|].
  right. f_equal.
  - unfold dot. rewrite Sum_const. ring.
  - apply Sum_ext. intros i _. apply length_squared.
Qed.

Lemma controls_scaled m d q a Q c :
  0 < c -> controls m d q a Q -> controls m d (fun W => c * q W) a (Q / c).
Proof. intros Hc H W. eapply Rle_trans; [apply H|]. right. field. lra. Qed.
