(** McDiarmid's inequality, for k blocks of q variables. *)
From Coq Require Import List.
From MTL Require Export Zhang.Hoeffding Zhang.Chernoff.

(** Changing one block changes F by at most c. *)
Definition block_differences {A} k q (F : (nat -> A) -> R) c := forall b x y, (b < k)%nat ->
  (forall j, ~ (b * q <= j < b * q + q)%nat -> x j = y j) -> F x - F y <= c.

Lemma differences_in_blocks {A} k q (F : (nat -> A) -> R) c :
  bounded_differences (k * q) q F c -> block_differences k q F c.
Proof.
  intros HF b x y Hb Hsame. eapply Rle_trans; [apply Rle_abs|]. apply (HF (seq (b * q) q)).
  - apply seq_NoDup.
  - apply seq_length.
  - intros j Hj. apply in_seq in Hj. nia.
  - intros j Hj. apply Hsame. now rewrite <- in_seq.
Qed.

Section McDiarmid.
  Context {A : Type} (rest : A) (E : nat -> (A -> R) -> R).
  Hypothesis means : forall i, expect (E i).

  (** Take the mean over the last block by Hoeffding's lemma. What remains has the same
      differences in the other blocks. *)
  Lemma exponential_moment q c k : 0 < c -> forall F, block_differences k q F c ->
    independent rest E (k * q) (fun x => exp (F x))
    <= exp (independent rest E (k * q) F + INR k * (c * c / 8)).
  Proof.
    intros Hc. induction k as [|k IH]; intros F HF; [apply exp_le; simpl; lra|].
    rewrite Nat.mul_succ_l, !independent_block, S_INR.
    pose proof (independent_expect rest E means (k * q)) as Hearlier.
    pose proof (independent_expect rest _ (fun i => means (k * q + i)) q) as Hlast.
    set (G := fun x => independent rest _ q (fun block => F (splice (k * q) q x block))).
    assert (HG : block_differences k q G c).
    { intros b x y Hb Hsame. apply (E_close Hlast). intros block. apply (HF b); [lia|].
      intros j Hj. unfold splice. destruct andb; auto. }
    apply Rle_trans with (independent rest E (k * q) (fun x => exp (c * c / 8) * exp (G x))).
    - apply (E_le Hearlier). intros x. rewrite (Rmult_comm (exp _)), <- exp_plus.
      apply (hoeffding Hlast x); [assumption|]. intros block block'. apply (HF k); [lia|].
      intros j Hj. unfold splice.
      destruct (Nat.leb_spec (k * q) j), (Nat.ltb_spec j (k * q + q)); simpl; (reflexivity || lia).
    - rewrite (E_scal Hearlier).
      eapply Rle_trans; [apply Rmult_le_compat_l; [apply Rlt_le, exp_pos|apply (IH G HG)]|].
      rewrite <- exp_plus. apply exp_le. lra.
  Qed.

  Theorem blocks_subgaussian k q F c : 0 < c -> block_differences k q F c ->
    subgaussian (independent rest E (k * q)) F (INR k * c ^ 2).
  Proof.
    intros Hc HF rate Hrate. eapply Rle_trans.
    - apply (exponential_moment q (rate * c)); [nra|].
      intros b x y Hb Hsame. specialize (HF b x y Hb Hsame). nra.
    - rewrite (E_scal (independent_expect rest E means _)). apply exp_le. lra.
  Qed.

  Theorem mcdiarmid k q F c epsilon : 0 < INR k -> 0 < c -> 0 < epsilon ->
    block_differences k q F c ->
    chance_le (independent rest E (k * q)) (fun _ => epsilon)
      (fun x => F x - independent rest E (k * q) F)
    <= exp (- (2 * epsilon ^ 2 / (INR k * c ^ 2))).
  Proof.
    intros Hk Hc Hepsilon HF. apply chernoff; auto using independent_expect, blocks_subgaussian.
    repeat apply Rmult_lt_0_compat; lra.
  Qed.
End McDiarmid.
