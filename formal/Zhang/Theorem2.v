(** Theorem 2. The j-th points of all tasks form one block, and the n blocks are independent. *)
From MTL Require Export Zhang.McDiarmid.

Section Theorem2.
  Context {Z : Type} (rest : Z) (D : nat -> law Z) (m n : nat) (l l' : learner Z) (tau M : R).
  Hypotheses (laws : forall i, is_law (D i)) (n_pos : 1 <= INR n).
  Hypotheses (within : losses_within l M) (stable : uniformly_stable m n l l' tau).

  Let block_loss S (z : nat -> Z) := Sum m (fun i => l S i (z i)).
  Let gap S := risk D m l S - empirical_risk m n l S.

  Lemma block_expect : expect (joint rest D m).
  Proof. apply independent_expect. intros i. apply law_expect, laws. Qed.

  Lemma risk_by_blocks S : risk D m l S = joint rest D m (block_loss S).
  Proof.
    unfold block_loss. rewrite (E_Sum block_expect). apply Sum_ext. intros i Hi. symmetry.
    apply (independent_marginal rest (fun i => mean_under (D i))); [|assumption].
    intros j. apply law_expect, laws.
  Qed.

  Lemma empirical_by_blocks S :
    empirical_risk m n l S = / INR n * Sum n (fun j => block_loss S (S j)).
  Proof. unfold empirical_risk. now rewrite Sum_scal, Sum_swap. Qed.

  Lemma block_loss_within S z : 0 <= block_loss S z <= INR m * M.
  Proof. split; [apply Sum_pos|rewrite <- Sum_const; apply Sum_le]; intros i _; apply within. Qed.

  (** Samples that differ in one block are the same without it. *)
  Lemma replace_block S S' b z : (b < n)%nat -> (forall j, j <> b -> S j = S' j) ->
    block_loss S z - block_loss S' z <= 2 * tau.
  Proof.
    intros Hb Hsame.
    pose proof (stable S (fun _ => b) z (fun _ => Hb)) as Hfirst.
    pose proof (stable S' (fun _ => b) z (fun _ => Hb)) as Hsecond.
    replace (without (fun _ => b) S') with (without (fun _ => b) S) in Hsecond.
    - rewrite Sum_sub, abs_le_iff in Hfirst, Hsecond. unfold block_loss. lra.
    - extensionality j. extensionality i. unfold without.
      destruct (Nat.ltb_spec j b); rewrite Hsame by lia; reflexivity.
  Qed.

  Lemma gap_differences : 0 <= tau -> block_differences n 1 gap (4 * tau + INR m * M / INR n).
  Proof.
    intros Htau b S S' Hb Hsame. unfold gap. rewrite !risk_by_blocks, !empirical_by_blocks.
    assert (Hrisk : joint rest D m (block_loss S) - joint rest D m (block_loss S') <= 2 * tau).
    { apply (E_close block_expect). intros z. apply (replace_block S S' b z Hb).
      intros j Hj. apply Hsame. lia. }
    assert (Hempirical : Sum n (fun j => block_loss S' (S' j) - block_loss S (S j))
                         <= Sum n (fun j => 2 * tau + identity b j * (INR m * M))).
    { apply Sum_le. intros j _. unfold identity. destruct (Nat.eqb_spec b j) as [<-|Hne].
      - pose proof (block_loss_within S (S b)). pose proof (block_loss_within S' (S' b)). lra.
      - rewrite (Hsame j), Rmult_0_l, Rplus_0_r by lia. apply (replace_block S' S b _ Hb).
        intros i Hi. symmetry. apply Hsame. lia. }
    rewrite Sum_sub, Sum_add, Sum_const, Sum_identity in Hempirical by assumption.
    apply (Rmult_le_compat_l _ _ _ (inverse_count n)) in Hempirical.
    replace (/ INR n * (_ + _)) with (2 * tau + INR m * M / INR n) in Hempirical by (field; lra).
    lra.
  Qed.

  (** A test block can take the place of block j, at the price 2 tau. *)
  Lemma mean_gap : over_samples rest D m n gap <= 2 * tau.
  Proof.
    set (E := over_samples rest D m n).
    assert (H : expect E) by (apply independent_expect; intros _; apply block_expect).
    assert (Hblock : forall j, (j < n)%nat ->
      E (risk D m l) - E (fun S => block_loss S (S j)) <= 2 * tau).
    { intros j Hj. unfold E at 2, over_samples.
      rewrite <- (redraw _ _ (fun _ => block_expect) n j);
        [|apply independent_commutes; intros i; apply law_commutes|assumption].
      apply (E_close H). intros S. rewrite risk_by_blocks. apply (E_close block_expect). intros z.
      rewrite upd_same. apply (replace_block _ _ j z Hj). intros i Hi. now rewrite upd_other. }
    apply Sum_le in Hblock. rewrite Sum_sub, !Sum_const in Hblock.
    unfold gap. rewrite (E_sub H), (E_ext E _ _ empirical_by_blocks), (E_scal H), (E_Sum H).
    apply (Rmult_le_reg_l (INR n)); [lra|].
    rewrite Rmult_minus_distr_l, <- (Rmult_assoc _ (/ _)), Rinv_r by lra.
    change (E (fun S => risk D m l S)) with (E (risk D m l)). lra.
  Qed.

  (** [bound] may be anything that is at least the right side of Zhang's (3). *)
  Theorem stable_risk delta bound : 0 <= tau -> 0 <= M -> 0 < delta < 1 ->
    (forall R_emp,
      R_emp + 2 * tau + (4 * INR n * tau + INR m * M) * sqrt (ln (1 / delta) / (2 * INR n))
                   <= bound R_emp) ->
    1 - delta <= chance_le (over_samples rest D m n) (risk D m l)
                   (fun S => bound (empirical_risk m n l S)).
  Proof.
    intros Htau HM Hdelta Hbound. set (c := 4 * tau + INR m * M / INR n).
    assert (Hc : INR n * c = 4 * INR n * tau + INR m * M) by (unfold c; field; lra).
    assert (0 <= INR m * M) by auto. assert (0 <= INR n * tau) by auto.
    assert (HE : expect (over_samples rest D m n))
      by (apply independent_expect; intros _; apply block_expect).
    rewrite <- Hc in Hbound. assert (0 <= c) as [Hpos|Hzero] by nra.
    - apply (confidence HE gap (INR n * c ^ 2)); [|repeat apply Rmult_lt_0_compat; lra|assumption|].
      + pose proof (blocks_subgaussian (fun _ => rest) _ (fun _ => block_expect) n 1 gap c Hpos
          (gap_differences Htau)) as Hgap.
        now rewrite Nat.mul_1_r in Hgap.
      + intros S HS. eapply Rle_trans; [|apply Hbound]. rewrite deviation_of_mean in HS by lra.
        pose proof mean_gap. unfold gap at 1 in HS. lra.
    - (* Every loss is 0. *)
      rewrite <- Hzero in *. apply (certain HE); [lra|]. intros S.
      eapply Rle_trans; [|apply Hbound].
      assert (risk D m l S <= INR m * M).
      { rewrite risk_by_blocks. apply (E_at_most block_expect). apply block_loss_within. }
      assert (0 <= empirical_risk m n l S).
      { rewrite empirical_by_blocks. apply Rmult_le_pos; [apply inverse_count|].
        apply Sum_pos. intros j _. apply block_loss_within. }
      lra.
  Qed.
End Theorem2.

(** Learners that are stable task by task form a stable multi-task learner. *)
Lemma stable_together {Z} m n (l l' : learner Z) tau :
  stable_by_task m n l l' tau -> uniformly_stable m n l l' tau.
Proof. intros (taus & <- & Hstable) S I z HI. apply Sum_abs_le. auto. Qed.
