(** Theorem 7 fails for all alpha > beta and m >= 2, and Remark 10 for all alpha > 0 and m >= 2.
    The samples are those of docs/proofs/stability.md, with the labels scaled by sigma. *)
From MTL Require Export Zhang.SquaredTraceFits.
Import ListNotations.

Lemma large_count x : exists n, (1 <= n)%nat /\ x <= INR n.
Proof.
  exists (S (Z.to_nat (up x))). split; [lia|]. apply Rle_trans with (IZR (up x)).
  - apply Rlt_le, archimed.
  - rewrite INR_IZR_INZ. apply IZR_le. lia.
Qed.

Lemma origin_bounded d kappa sigma : 0 <= sigma -> bounded d kappa sigma origin.
Proof. intros Hsigma. unfold bounded. simpl. rewrite dot_zero. nra. Qed.

Lemma expand_second k z z' rest : expand ((k, z) :: (1%nat, z') :: rest) k = z'.
Proof. simpl. now rewrite Nat.ltb_irrefl, Nat.sub_diag. Qed.

Section Families.
  Variables (m : nat) (kappa sigma alpha : R).
  Hypotheses (two_tasks : (2 <= m)%nat) (kappa_pos : 0 < kappa) (sigma_pos : 0 < sigma).

  (** Task i has k copies of kappa e_i, and loses a point orthogonal to them. The change is
      the value of the repair, whatever alpha is. *)
  Theorem repair_is_attained beta : 0 <= alpha -> 0 < beta -> exists n e, 1 <= INR n /\
    forall tau, tau < kappa ^ 2 * sigma ^ 2 * INR m / (beta * INR n) ->
    exceeds m m (fun _ => n) kappa sigma (squared_trace_penalty m m alpha beta) e tau.
  Proof.
    intros Halpha Hbeta. assert (Hm : 2 <= INR m) by (apply (le_INR 2); assumption).
    assert (exists r, 0 < r <= 1 /\ (INR m - 1) * r * r = 1) as (r & Hr & Hunit).
    { exists (/ sqrt (INR m - 1)). assert (1 <= sqrt (INR m - 1)) by (apply le_sqrt; lra). split.
      - rewrite <- (Rmult_1_l (/ _)). apply ratio_in_unit. lra.
      - rewrite <- (sqrt_sqrt (INR m - 1)) at 1 by lra. field. lra. }
    (* The fits are s (c I + u (1 1^T - I)) and s c I, with s = sigma kappa / n. *)
    assert (Hcurvature : 0 < beta + INR m * alpha) by nra.
    set (u := r / beta). assert (Hu : 0 < u) by now apply Rdiv_lt_0_compat.
    destruct (large_count (u * (beta + INR m * alpha))) as (k & _ & Hk).
    set (c := INR k / (beta + INR m * alpha)).
    assert (Hc : u <= c).
    { apply (Rmult_le_reg_r _ _ _ Hcurvature).
      replace (c * _) with (INR k) by (unfold c; field; lra).
      assumption. }
    destruct (large_count ((sigma * kappa) ^ 4 * (c * c + (INR m - 1) * u * u)))
      as (pad & _ & Hpad).
    set (n := (k + (1 + pad))%nat).
    assert (Hn : 1 + INR pad <= INR n).
    { unfold n. rewrite !plus_INR. pose proof (pos_INR k). simpl. lra. }
    pose proof (pos_INR pad). set (s := sigma * kappa / INR n).
    assert (Hs : 0 < s) by (apply Rdiv_lt_0_compat; nra).
    assert (Hsmall :
      forall u', 0 <= u' <= u -> small m m kappa sigma (exchangeable (s * c) (s * u'))).
    { intros u' Hu' i Hi. rewrite dot_exchangeables by assumption.
      apply (Rmult_le_reg_r (INR n * INR n)); [nra|].
      apply Rle_trans with ((sigma * kappa) ^ 4 * (c * c + (INR m - 1) * u' * u')).
      - right. unfold s. field. lra.
      - apply Rle_trans with (INR pad); [|nra]. eapply Rle_trans; [|apply Hpad].
        apply Rmult_le_compat_l; [apply pow_le; nra|]. assert (u' * u' <= u * u) by nra. nra. }
    set (lost := fun i => (exchangeable 0 (kappa * r) i, sigma)).
    set (tasks := fun i => [(k, (exchangeable kappa 0 i, sigma)); (1%nat, lost i); (pad, origin)]).
    exists n, (hinge_trial tasks (fun _ => k) lost). split; [lra|]. intros tau Htau.
    apply hinge_exceeds with (exchangeable (s * c) (s * u)) (exchangeable (s * c) (s * 0)).
    - intros i Hi. assert (bounded m kappa sigma (lost i)).
      { split; simpl; [rewrite dot_exchangeables by assumption; nra|lra]. }
      assert (bounded m kappa sigma (exchangeable kappa 0 i, sigma)).
      { split; simpl; [rewrite dot_exchangeables by assumption|]; lra. }
      pose proof (origin_bounded m kappa sigma (Rlt_le _ _ sigma_pos)).
      unfold n, tasks. split; [simpl; lia|]. split; [lia|]. auto.
    - lra.
    - apply Hsmall. lra.
    - apply exchangeable_settles; [assumption..|nra|]. intros i j _ _.
      unfold pull, tasks, lost, exchangeable, s, c, u. simpl. field. lra.
    - apply Hsmall. lra.
    - apply exchangeable_settles; [assumption..|nra|]. intros i j _ _.
      unfold reduced_pull, pull, tasks. rewrite expand_second.
      unfold lost, exchangeable, s, c. simpl. field. lra.
    - eapply Rlt_le_trans; [apply Htau|].
      apply Rle_trans with (INR m * (sigma * kappa * s / beta * ((INR m - 1) * r * r))).
      + rewrite Hunit. right. unfold s. field. lra.
      + rewrite <- Sum_const. apply Sum_le. intros i Hi. unfold margin, lost. simpl.
        rewrite !dot_exchangeables by assumption. unfold u. lra.
  Qed.

  (** With beta = 0, the first task leads by one point before the removal, and the second after. *)
  Theorem weight_changes_task k n : 0 < alpha -> (1 <= k < n)%nat ->
    (sigma * kappa) ^ 2 * INR k <= alpha * INR n -> exists e,
    forall tau, tau < 2 * (sigma * kappa) ^ 2 * INR k / (alpha * INR n) ->
    exceeds m m (fun _ => n) kappa sigma (squared_trace_penalty m m alpha 0) e tau.
  Proof.
    intros Halpha Hkn Hlarge.
    assert (Hk : 1 <= INR k) by (apply (le_INR 1); lia).
    assert (Hn : 1 <= INR n) by (apply (le_INR 1); lia).
    set (x := corner kappa kappa).
    set (tasks := fun i =>
      [(k, (x i, sigma)); (1%nat, (x i, first_two 0 (- sigma) i)); ((n - k - 1)%nat, origin)]).
    set (positions := fun i => match i with O => O | _ => k end).
    exists (hinge_trial tasks positions (fun i => (x i, first_two sigma (- sigma) i))).
    intros tau Htau. set (s := sigma * kappa / INR n). set (a := s * INR k / alpha).
    assert (Hs : 0 < s) by (apply Rdiv_lt_0_compat; nra).
    assert (Ha : s * INR k = alpha * a) by (unfold a; field; lra).
    assert (Hmargin : ((sigma * kappa) * a) ^ 2 <= 1).
    { enough (0 < sigma * kappa * a <= 1) by nra.
      replace (_ * a) with ((sigma * kappa) ^ 2 * INR k / (alpha * INR n))
        by (unfold a, s; field; lra).
      apply ratio_in_unit. split; [|assumption]. apply Rmult_lt_0_compat; [apply pow_lt; nra|lra]. }
    apply hinge_exceeds with (corner a 0) (corner 0 a).
    - intros i Hi. assert (Hx : forall y, - sigma <= y <= sigma -> bounded m kappa sigma (x i, y)).
      { intros y Hy. split; [|assumption]. unfold x. simpl. rewrite dot_corners by assumption.
        destruct i as [|[|i]]; simpl; nra. }
      split; [simpl; lia|]. split; [destruct i; simpl; lia|].
      split; [|repeat apply Forall_cons; [..|apply origin_bounded; lra|apply Forall_nil]];
        apply Hx; destruct i as [|[|i]]; simpl; lra.
    - lra.
    - intros i Hi. rewrite dot_corners by assumption. destruct i as [|[|i]]; simpl; lra.
    - apply corner_settles with (s * INR k) (s * (INR k - 1)) kappa; auto; [|left; nra].
      intros i j _ _. unfold pull, tasks, x, corner, s. destruct i as [|[|i]]; simpl; field; lra.
    - intros i Hi. rewrite dot_corners by assumption. destruct i as [|[|i]]; simpl; lra.
    - apply corner_settles with (s * (INR k - 1)) (s * INR k) kappa; auto; [|right; nra].
      intros i j _ _. unfold reduced_pull, pull, tasks, positions.
      destruct i as [|[|i]]; rewrite ?expand_second; unfold x, corner, s; simpl.
      + destruct (Nat.ltb_spec 0 k); [simpl; field; lra|lia].
      + field. lra.
      + field. lra.
    - eapply Rlt_le_trans; [apply Htau|right]. unfold margin, x. cbn [fst snd].
      erewrite Sum_ext by (intros i Hi; rewrite !dot_corners by assumption; reflexivity).
      rewrite Sum_first_two; [|assumption|intros; simpl; ring]. unfold a, s. simpl. field. lra.
  Qed.

  (** With n a fixed multiple of k, the change does not depend on k. *)
  Lemma change_stays : 0 < alpha -> exists multiple, (2 <= multiple)%nat /\
    forall k, (1 <= k)%nat -> exists e,
    forall tau, tau < 2 * (sigma * kappa) ^ 2 / (alpha * INR multiple) ->
    exceeds m m (fun _ => multiple * k)%nat kappa sigma (squared_trace_penalty m m alpha 0) e tau.
  Proof.
    intros Halpha. destruct (large_count ((sigma * kappa) ^ 2 / alpha)) as (N & HN & Hlarge).
    exists (S N). split; [lia|]. intros k Hk. pose proof (le_INR 1 k Hk) as Hk'. simpl in Hk'.
    apply (Rmult_le_compat_l alpha) in Hlarge; [|lra].
    replace (alpha * (_ / alpha)) with ((sigma * kappa) ^ 2) in Hlarge by (field; lra).
    destruct (weight_changes_task k (S N * k)) as [e He]; [assumption|nia|..].
    - rewrite mult_INR, S_INR. nra.
    - exists e. intros tau Htau. apply He. eapply Rlt_le_trans; [apply Htau|right].
      rewrite mult_INR, S_INR. pose proof (pos_INR N). field. lra.
  Qed.

  Theorem theorem7_fails beta : 0 <= beta < alpha -> exists n e, 1 <= INR n /\
    exceeds m m (fun _ => n) kappa sigma (squared_trace_penalty m m alpha beta) e
      (2 * kappa ^ 2 * sigma ^ 2 * INR m / ((alpha + beta) * INR n)).
  Proof.
    intros [[Hbeta|<-] Halpha]; assert (Hm : 2 <= INR m) by (apply (le_INR 2); assumption).
    - destruct (repair_is_attained beta) as (n & e & Hn & He); [lra..|].
      exists n, e. split; [assumption|]. apply He. apply Rminus_gt_0_lt.
      replace (_ - _) with
        (kappa ^ 2 * sigma ^ 2 * INR m * (alpha - beta) / (beta * (alpha + beta) * INR n))
        by (field; lra).
      apply Rdiv_lt_0_compat; repeat apply Rmult_lt_0_compat; lra.
    - destruct (change_stays Halpha) as (multiple & Hmultiple & Hfamily).
      destruct (Hfamily (S m)) as [e He]; [lia|]. exists (multiple * S m)%nat, e.
      split; [apply (le_INR 1); nia|]. apply He, Rminus_gt_0_lt.
      apply le_INR in Hmultiple. simpl in Hmultiple. rewrite mult_INR, S_INR.
      replace (_ - _) with (2 * (sigma * kappa) ^ 2 / (alpha * INR multiple * (INR m + 1)))
        by (field; lra).
      apply Rdiv_lt_0_compat; repeat apply Rmult_lt_0_compat; lra.
  Qed.

  (** Whatever sequence has sqrt(n) tau(n) -> 0, some trial beyond any size exceeds it. *)
  Theorem remark10_fails tau start : 0 < alpha -> Un_cv (fun n => sqrt (INR n) * tau n) 0 ->
    exists n e, (start <= n)%nat /\
    exceeds m m (fun _ => n) kappa sigma (squared_trace_penalty m m alpha 0) e (tau n).
  Proof.
    intros Halpha Hlimit. destruct (change_stays Halpha) as (multiple & Hmultiple & Hfamily).
    set (change := 2 * _ / _) in Hfamily. assert (Hchange : 0 < change).
    { apply le_INR in Hmultiple. simpl in Hmultiple.
      apply Rdiv_lt_0_compat; repeat apply Rmult_lt_0_compat; lra. }
    destruct (Hlimit change Hchange) as [N HN].
    destruct (Hfamily (S (N + start))) as [e He]; [lia|].
    set (n := (multiple * S (N + start))%nat) in *. exists n, e. split; [unfold n; nia|]. apply He.
    specialize (HN n ltac:(unfold n; nia)). apply Rabs_def2 in HN.
    assert (1 <= sqrt (INR n))
      by (apply le_sqrt; rewrite Rmult_1_l; apply (le_INR 1); unfold n; nia).
    nra.
  Qed.
End Families.
