(** McDiarmid's inequality for tasks of unequal sizes, with a difference for each task. *)
From MTL Require Export Zhang.McDiarmid.

(** The samples are the same, but for point j of task i. *)
Definition neighbours {Z} i j (S S' : nat -> nat -> Z) :=
  forall i' j', i' <> i \/ j' <> j -> S i' j' = S' i' j'.

Definition task_differences {Z} m (n : nat -> nat) (F : (nat -> nat -> Z) -> R) c :=
  forall i j S S', (i < m)%nat -> (j < n i)%nat -> neighbours i j S S' -> F S - F S' <= c i.

Definition replace_point {Z} (S : nat -> nat -> Z) i j z := upd S i (upd (S i) j z).

Lemma replace_neighbours {Z} (S : nat -> nat -> Z) i j z : neighbours i j S (replace_point S i j z).
Proof.
  intros i' j' Hother. unfold replace_point, upd. destruct (Nat.eqb_spec i' i) as [->|]; [|easy].
  destruct (Nat.eqb_spec j' j); [lia|easy].
Qed.

Section Tasks.
  Context {Z : Type} (rest : Z) (D : nat -> law Z) (n : nat -> nat).
  Hypothesis laws : forall i, is_law (D i).

  Lemma task_expect i : expect (joint rest (fun _ => D i) (n i)).
  Proof. apply independent_expect. intros _. apply law_expect, laws. Qed.

  Lemma tasks_expect m : expect (over_tasks rest D m n).
  Proof. apply independent_expect, task_expect. Qed.

  (** Take the mean over the last task, whose points are blocks of size 1. *)
  Theorem tasks_subgaussian c m : (forall i, (i < m)%nat -> 0 < c i) ->
    forall F, task_differences m n F c ->
    subgaussian (over_tasks rest D m n) F (Sum m (fun i => INR (n i) * c i ^ 2)).
  Proof.
    induction m as [|m IH]; intros Hc F HF rate Hrate; [apply exp_le; cbn; lra|].
    set (G := fun S => joint rest (fun _ => D m) (n m) (fun points => F (upd S m points))).
    assert (HG : task_differences m n G c).
    { intros i j S S' Hi Hj Hsame. apply (E_close (task_expect m)). intros points.
      apply (HF i j); [lia|assumption|]. intros i' j' Hother. unfold upd. destruct Nat.eqb; auto. }
    set (last := rate * rate * (INR (n m) * c m ^ 2) / 8).
    apply Rle_trans with (over_tasks rest D m n (fun S => exp last * exp (rate * G S))).
    - apply (E_le (tasks_expect m)). intros S. rewrite (Rmult_comm (exp _)), <- exp_plus.
      pose proof (blocks_subgaussian rest _ (fun _ => law_expect _ (laws m)) (n m) 1
        (fun points => F (upd S m points)) (c m)) as Hlast.
      rewrite Nat.mul_1_r in Hlast. apply Hlast; auto. intros j x y Hj Hsame.
      apply (HF m j); [lia|assumption|]. intros i' j' Hother. unfold upd.
      destruct (Nat.eqb_spec i' m); [apply Hsame; lia|reflexivity].
    - rewrite (E_scal (tasks_expect m)). eapply Rle_trans.
      + apply Rmult_le_compat_l; [apply Rlt_le, exp_pos|apply IH; auto].
      + rewrite <- exp_plus. apply exp_le.
        change (over_tasks rest D (S m) n F) with (over_tasks rest D m n G).
        cbn [Sum]. unfold last. lra.
  Qed.

  (** Drawing one point anew changes no mean. *)
  Lemma redraw_point m i j F : (i < m)%nat -> (j < n i)%nat ->
    over_tasks rest D m n (fun S => mean_under (D i) (fun z => F (replace_point S i j z)))
    = over_tasks rest D m n F.
  Proof.
    intros Hi Hj. unfold over_tasks.
    pose proof (redraw (fun _ => rest) _ task_expect m i
      (independent_commutes rest _ (n i) (fun _ => law_commutes (D i))) Hi) as Htask.
    rewrite <- (Htask F), <- Htask. apply E_ext. intros S. unfold joint.
    rewrite <- (redraw rest _ (fun _ => law_expect _ (laws i)) (n i) j (law_commutes _) Hj
      (fun points => F (upd S i points))).
    apply E_ext. intros points. apply E_ext. intros z. f_equal. unfold replace_point.
    rewrite upd_same. extensionality i'. unfold upd. now destruct (Nat.eqb i' i).
  Qed.
End Tasks.
