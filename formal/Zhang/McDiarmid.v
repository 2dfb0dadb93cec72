(** McDiarmid's inequality, for k blocks of q variables. *)
From Coq Require Import List.
From MTL Require Export Zhang.Hoeffding.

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

  (** Markov's inequality for exp (rate F), at the best rate. *)
  Theorem mcdiarmid k q F c epsilon : 0 < INR k -> 0 < c -> 0 < epsilon ->
    block_differences k q F c ->
    chance_le (independent rest E (k * q)) (fun _ => epsilon)
      (fun x => F x - independent rest E (k * q) F)
    <= exp (- (2 * epsilon ^ 2 / (INR k * c ^ 2))).
  Proof.
    intros Hk Hc Hepsilon HF. pose proof (independent_expect rest E means (k * q)) as H.
    set (center := independent rest E (k * q) F). set (rate := 4 * epsilon / (INR k * c ^ 2)).
    assert (Hrate : 0 < rate) by (apply Rdiv_lt_0_compat; repeat apply Rmult_lt_0_compat; lra).
    apply Rle_trans with
      (independent rest E (k * q) (fun x => exp (- rate * (center + epsilon)) * exp (rate * F x))).
    - apply (E_le H). intros x. rewrite <- exp_plus. destruct Rle_dec.
      + rewrite <- exp_0. apply exp_le. nra.
      + apply Rlt_le, exp_pos.
    - rewrite (E_scal H). eapply Rle_trans.
      + apply Rmult_le_compat_l; [apply Rlt_le, exp_pos|].
        apply (exponential_moment q (rate * c)); [nra|].
        intros b x y Hb Hsame. specialize (HF b x y Hb Hsame). nra.
      + rewrite <- exp_plus, (E_scal H). fold center. right. f_equal. unfold rate. field. lra.
  Qed.

  (** The same, solved for the deviation at the confidence 1 - delta. Here c may be 0. *)
  Corollary mcdiarmid_confidence n F c delta X Y : 0 < INR n -> 0 <= c -> 0 < delta < 1 ->
    block_differences n 1 F c ->
    (forall x, F x <= independent rest E n F + INR n * c * sqrt (ln (1 / delta) / (2 * INR n)) ->
               X x <= Y x) ->
    (c = 0 -> forall x, X x <= Y x) ->
    1 - delta <= chance_le (independent rest E n) X Y.
  Proof.
    intros Hn Hc Hdelta HF Hevent Hsure. pose proof (independent_expect rest E means n) as H.
    destruct Hc as [Hc|<-].
    - assert (Hlog : ln (1 / delta) = - ln delta)
        by (unfold Rdiv; rewrite Rmult_1_l; apply ln_Rinv; lra).
      assert (Hnegative : ln delta < 0) by (rewrite <- ln_1; apply ln_increasing; lra).
      set (radicand := ln (1 / delta) / (2 * INR n)) in *.
      assert (Hradicand : 0 < radicand) by (apply Rdiv_lt_0_compat; lra).
      set (epsilon := INR n * c * sqrt radicand) in *.
      assert (Hepsilon : 0 < epsilon) by (repeat apply Rmult_lt_0_compat; auto using sqrt_lt_R0).
      pose proof (mcdiarmid n 1 F c epsilon Hn Hc Hepsilon HF) as Htail.
      replace (- _) with (ln delta) in Htail.
      + rewrite Nat.mul_1_r, exp_ln in Htail by lra.
        set (bad := chance_le _ _ _) in Htail.
        enough (independent rest E n (fun _ => 1) - bad <= chance_le (independent rest E n) X Y)
          as Hcomplement by (rewrite (E_const H) in Hcomplement; lra).
        unfold bad, chance_le. rewrite <- (E_sub H). apply (E_le H). intros x.
        specialize (Hevent x). repeat destruct Rle_dec; lra.
      + unfold epsilon. rewrite !Rpow_mult_distr, pow2_sqrt by lra. unfold radicand.
        rewrite Hlog. field. lra.
    - apply Rle_trans with (independent rest E n (fun _ => 1)); [rewrite (E_const H); lra|].
      apply (E_le H). intros x. specialize (Hsure eq_refl x). destruct Rle_dec; lra.
  Qed.
End McDiarmid.
