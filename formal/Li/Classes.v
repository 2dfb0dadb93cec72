(** Theorem 9: equal radii are the case s = inf. *)
From MTL Require Import Base.Sums Li.Statements.

Theorem li2014_theorem9_holds : li2014_theorem9.
Proof.
  intros T N Rad d x _ _ HR _. unfold erc. f_equal. extensionality e.
  unfold sup. f_equal. apply Lub.Lub_Rbar_eqset. intros v.
  split; intros (f & Hf & ->); exists f; split; try reflexivity.
  - destruct Hf as (w & Hf & Hw). exists (fun _ => 1), w. repeat split; auto.
    + intros. lra.
    + apply Max_le; intros; lra.
    + intros. rewrite !Rmult_1_l. auto.
  - destruct Hf as (l & w & [Hpos Hmax] & Hf & Hw). exists w. split; [assumption |].
    intros t Ht. specialize (Hw t Ht). specialize (Hpos t).
    pose proof (Max_term T l t Ht). simpl in Hmax.
    assert (l t * l t <= 1) by nra. nra.
Qed.
