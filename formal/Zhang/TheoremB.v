(** Theorem B of docs/proofs/risk.md: the risk of a strongly convex model, with unequal tasks. *)
From MTL Require Export Zhang.TheoremA Zhang.UnequalTasks.

Lemma Sum_one_term n i f :
  (i < n)%nat -> (forall j, j <> i -> f j = 0) -> Sum n f = f i.
Proof.
  intros Hi Hothers. rewrite <- (Sum_identity n i f Hi). apply Sum_ext. intros j _.
  unfold identity. destruct (Nat.eqb_spec i j); [|rewrite Hothers by auto]; ring.
Qed.

(** ** Replacing one point *)

Lemma objective_neighbours m d n S S' g i j (W : matrix) :
  (i < m)%nat -> (j < n i)%nat -> neighbours i j S S' ->
  objective m d n S g W - objective m d n S' g W
  = / INR (n i) * (loss d (W i) (S i j) - loss d (W i) (S' i j)).
Proof.
  intros Hi Hj Hsame. unfold objective.
  match goal with |- ?a + _ - (?b + _) = _ => transitivity (a - b); [ring|] end.
  rewrite <- Sum_sub, (Sum_one_term m i); [|assumption|].
  - rewrite <- Rmult_minus_distr_l, <- Sum_sub, (Sum_one_term (n i) j); [easy..|].
    intros j' Hother. rewrite Hsame by auto. ring.
  - intros i' Hother. apply Rminus_diag_eq. f_equal. apply Sum_ext. intros j' _.
    now rewrite Hsame by auto.
Qed.

Lemma trace_form_swap m d P V W :
  trace_form m d P (difference V W) = trace_form m d P (difference W V).
Proof.
  apply Sum_ext. intros k _. apply Sum_ext. intros i _. apply Sum_ext. intros j _.
  unfold difference. ring.
Qed.

(** As in Theorem A, but two losses remain. *)
Lemma replacement_moves m d n kappa sigma K P h Q S S' i j W W' :
  0 < kappa -> 0 < sigma -> 0 < Q ->
  definite_with_inverse m K P -> convex h -> coupling_at_most m K Q ->
  (forall i j, admissible d kappa sigma (S i j) /\ admissible d kappa sigma (S' i j)) ->
  (i < m)%nat -> (j < n i)%nat -> neighbours i j S S' ->
  minimizes (objective m d n S (general_penalty m d P h)) W ->
  minimizes (objective m d n S' (general_penalty m d P h)) W' ->
  let step := 2 * sigma * kappa / INR (n i) in
  l2_norm d (difference W W' i) <= step * K i i /\
  Sum m (fun k => l2_norm d (difference W W' k)) <= step * sqrt Q * sqrt (K i i).
Proof.
  intros Hkappa Hsigma HQ HK Hh Hcoupling Hpoints Hi Hj Hsame Hmin Hmin' step.
  assert (Hstep : 0 <= step) by (apply Rmult_le_pos; [nra|apply inverse_count]).
  pose proof (diagonal_nonneg m K P HK i Hi) as Hentry.
  apply (growth (trace_form m d P) _ _ W') in Hmin;
    [|apply objective_convex; [intros ? ? _ _; apply Hpoints|now apply general_penalty_convex]].
  apply (growth (trace_form m d P) _ _ W) in Hmin';
    [|apply objective_convex; [intros ? ? _ _; apply Hpoints|now apply general_penalty_convex]].
  rewrite trace_form_swap in Hmin.
  pose proof (column_le_trace_form m K P HK d (difference W W') i Hi) as Hcolumn.
  pose proof (coupling_controls_sum m d K P Q HK Hcoupling (difference W W')) as Hall.
  rewrite (Sum_scal m 1), Rmult_1_l in Hall. set (size := trace_form m d P _) in *.
  assert (Hsize : size <= step * l2_norm d (difference W W' i)).
  { pose proof (objective_neighbours m d n S S' (general_penalty m d P h) i j W Hi Hj Hsame).
    pose proof (objective_neighbours m d n S S' (general_penalty m d P h) i j W' Hi Hj Hsame).
    destruct (Hpoints i j) as [[Hold _] [Hnew _]].
    apply (loss_lipschitz _ _ _ _ W W' i), abs_le_iff in Hold, Hnew; try lra.
    pose proof (inverse_count (n i)). unfold step, Rdiv in *. nra. }
  assert (Hown : l2_norm d (difference W W' i) <= step * K i i).
  { apply (Rmult_le_compat_l (K i i)) in Hsize; [|assumption].
    assert (0 <= step * K i i) by auto. nra. }
  split; [assumption|]. apply le_of_squares; [auto|].
  apply Rle_trans with (step * step * (sqrt Q * sqrt Q) * (sqrt (K i i) * sqrt (K i i))); [|lra].
  rewrite !sqrt_sqrt by lra. assert (Hsmall : size <= step * (step * K i i)) by nra.
  apply (Rmult_le_compat_l Q) in Hsmall; lra.
Qed.

(** ** From there to the risk *)

(** By how much one point of task i can change the gap, and the sum of the squares. *)
Definition difference_of (n : nat -> nat) b M Q (K : matrix) i :=
  (4 * b * sqrt Q * sqrt (K i i) + M) / INR (n i).
Definition squared_differences m n b M Q K :=
  Sum m (fun i => INR (n i) * difference_of n b M Q K i ^ 2).

Section TheoremB.
  Context {Z : Type} (rest : Z) (D : nat -> law Z) (m d : nat) (n : nat -> nat).
  Variables (kappa sigma sigma_eval M Q : R) (K P : matrix) (h : matrix -> R) (l : learner Z).
  Hypotheses (kappa_pos : 0 < kappa) (sigma_pos : 0 < sigma) (sigma_eval_nonneg : 0 <= sigma_eval).
  Hypotheses (Q_pos : 0 < Q) (sizes : forall i, (i < m)%nat -> 1 <= INR (n i)).
  Hypotheses (laws : forall i, is_law (D i)) (within : losses_within l M).
  Hypotheses (definite : definite_with_inverse m K P) (coupling : coupling_at_most m K Q).
  Hypothesis h_convex : convex h.
  Hypothesis linear : is_linear_model m d n kappa sigma sigma_eval (general_penalty m d P h) l.

  Let b := sigma * sigma_eval * kappa ^ 2.
  Let gap S := risk D m l S - empirical_risk_by_task m n l S.

  (** The loss of each task k moves by at most [shift k]. *)
  Lemma losses_shift i j S S' : (i < m)%nat -> (j < n i)%nat -> neighbours i j S S' -> exists shift,
    (forall k z, (k < m)%nat -> - shift k <= l S k z - l S' k z <= shift k) /\
    shift i <= 2 * b * (K i i / INR (n i)) /\
    Sum m shift <= 2 * b * sqrt Q * sqrt (K i i) / INR (n i).
  Proof.
    intros Hi Hj Hsame.
    destruct linear as (trained & evaluated & fit & Htrained & Hevaluated & Hfit & Hloss).
    destruct (replacement_moves m d n kappa sigma K P h Q (fun i j => trained (S i j))
      (fun i j => trained (S' i j)) i j (fit S) (fit S')) as [Hown Hall]; auto.
    { intros i' j' Hother. now rewrite Hsame. }
    assert (Hfactor : 0 <= sigma_eval * kappa) by (apply Rmult_le_pos; lra).
    apply (Rmult_le_compat_l _ _ _ Hfactor) in Hown, Hall.
    exists (fun k => sigma_eval * kappa * l2_norm d (difference (fit S) (fit S') k)). split.
    - intros k z Hk. rewrite !Hloss by assumption. now apply abs_le_iff, loss_lipschitz.
    - rewrite Sum_scal. unfold b. lra.
  Qed.

  Lemma mean_at_most k f c :
    (k < m)%nat -> Sum (n k) f <= INR (n k) * c -> / INR (n k) * Sum (n k) f <= c.
  Proof.
    intros Hk Hsum. specialize (sizes k Hk). apply (Rmult_le_reg_l (INR (n k))); [lra|].
    rewrite <- Rmult_assoc, Rinv_r; lra.
  Qed.

  Lemma gap_task_differences : task_differences m n gap (difference_of n b M Q K).
  Proof.
    intros i j S S' Hi Hj Hsame.
    destruct (losses_shift i j S S' Hi Hj Hsame) as (shift & Hshift & _ & Htotal).
    assert (Hrisk : risk D m l S - risk D m l S' <= Sum m shift).
    { unfold risk. termwise. intros k Hk. apply (E_close (law_expect _ (laws k))).
      intros z. now apply Hshift. }
    assert (Hempirical : empirical_risk_by_task m n l S' - empirical_risk_by_task m n l S
                         <= Sum m (fun k => shift k + identity i k * (M / INR (n k)))).
    { unfold empirical_risk_by_task. rewrite <- Sum_sub. apply Sum_le. intros k Hk.
      rewrite <- Rmult_minus_distr_l, <- Sum_sub. apply mean_at_most; [assumption|].
      apply Rle_trans with (Sum (n k) (fun p => shift k + identity i k * (identity j p * M))).
      - apply Sum_le. intros p _. pose proof (Hshift k (S k p) Hk). unfold identity.
        pose proof (within S k (S k p)). pose proof (within S' k (S' k p)).
        destruct (Nat.eqb_spec i k), (Nat.eqb_spec j p); [lra|rewrite <- Hsame by auto; lra..].
      - rewrite Sum_add, Sum_const, Sum_scal. unfold identity at 1 3.
        destruct (Nat.eqb_spec i k) as [<-|]; [|lra]. rewrite Sum_identity by assumption.
        specialize (sizes i Hi). right. field. lra. }
    rewrite Sum_add, Sum_identity in Hempirical by assumption. unfold gap, difference_of.
    change (fun k => shift k) with shift in Hempirical. lra.
  Qed.

  (** Swap a training point with a fresh one. *)
  Lemma mean_task_gap : over_tasks rest D m n gap <= 2 * b * Sum m (fun i => K i i / INR (n i)).
  Proof.
    pose proof (tasks_expect rest D n laws m) as H. unfold gap, risk, empirical_risk_by_task.
    rewrite (E_sub H), !(E_Sum H), <- Sum_sub, <- Sum_scal. apply Sum_le. intros i Hi.
    rewrite (E_scal H), (E_Sum H). set (expected := over_tasks rest D m n _).
    replace expected with (/ INR (n i) * Sum (n i) (fun _ => expected))
      by (specialize (sizes i Hi); rewrite Sum_const; field; lra).
    rewrite <- Rmult_minus_distr_l, <- Sum_sub. apply mean_at_most; [assumption|].
    rewrite <- Sum_const. apply Sum_le. intros j Hj.
    rewrite <- (redraw_point rest D n laws m i j _ Hi Hj). apply (E_close H). intros S.
    apply (E_close (law_expect _ (laws i))). intros z.
    destruct (losses_shift i j _ _ Hi Hj (replace_neighbours S i j z))
      as (shift & Hshift & Hown & _).
    unfold replace_point at 2. rewrite !upd_same. specialize (Hshift i z Hi). lra.
  Qed.

  (** [bound] may be anything that is at least the right side of Theorem B. *)
  Theorem linear_model_risk delta bound : 1 <= INR m -> 0 <= M -> 0 < delta < 1 ->
    (forall R_emp, R_emp + 2 * b * Sum m (fun i => K i i / INR (n i))
       + sqrt (squared_differences m n b M Q K * ln (1 / delta) / 2) <= bound R_emp) ->
    1 - delta <= chance_le (over_tasks rest D m n) (risk D m l)
                   (fun S => bound (empirical_risk_by_task m n l S)).
  Proof.
    intros Hm HM Hdelta Hbound. pose proof (tasks_expect rest D n laws m) as H.
    assert (Hb : 0 <= b) by (repeat apply Rmult_le_pos; lra). pose proof mean_task_gap as Hmean.
    destruct HM as [HM|HM].
    - assert (Hpos : forall i, (i < m)%nat -> 0 < difference_of n b M Q K i).
      { intros i Hi. specialize (sizes i Hi). assert (0 <= b * sqrt Q * sqrt (K i i)) by auto.
        apply Rdiv_lt_0_compat; lra. }
      apply (confidence H gap (squared_differences m n b M Q K)); [| |assumption|].
      + now apply tasks_subgaussian, gap_task_differences.
      + assert (Hfirst : (0 < m)%nat) by now apply (INR_le 1).
        eapply Rlt_le_trans; [|apply Sum_term; [auto using pow2_ge_0|apply Hfirst]].
        specialize (sizes _ Hfirst). apply Rmult_lt_0_compat; [lra|auto using pow_lt].
      + intros S HS. eapply Rle_trans; [|apply Hbound]. unfold gap at 1 in HS. lra.
    - (* Every loss is 0, and so is the gap. *)
      assert (Hzero : l = fun _ _ _ => 0).
      { extensionality S. extensionality i. extensionality z. specialize (within S i z). lra. }
      assert (Hgap : forall S, gap S = 0).
      { intros S. unfold gap, risk, empirical_risk_by_task. rewrite Hzero, <- Sum_sub.
        apply Sum_zero. intros i _. rewrite (E_const (law_expect _ (laws i))), Sum_const. ring. }
      rewrite (E_ext _ _ _ Hgap), (E_const H) in Hmean. apply (certain H); [lra|]. intros S.
      eapply Rle_trans; [|apply Hbound]. specialize (Hgap S). unfold gap in Hgap.
      pose proof (sqrt_pos (squared_differences m n b M Q K * ln (1 / delta) / 2)). lra.
  Qed.
End TheoremB.
