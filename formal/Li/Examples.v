(** Objects that meet the hypotheses of the statements, so that none of them is vacuous. *)
From MTL Require Export Li.Norms.

(** Every point has the feature vector (1). *)
Ltac ones features :=
  exists 1%nat, features; unfold unit_diagonal, gram, dot; simpl; intros; auto; lra.
Ltac one_kernel_example := ones (fun _ _ _ : nat => 1).
Ltac kernels_example := ones (fun _ _ _ _ : nat => 1).

(** The same with one kernel, whose trace is N. *)
Ltac traces_example :=
  exists 1%nat, (fun _ _ _ _ => 1); rewrite norm_single;
  [| apply dual_valid |]; unfold gram, dot; simpl; lra.

(** One vector of length 2. *)
Ltac vectors_example := exists 1%nat, 1%nat, (fun _ _ => 2); unfold dot; simpl; lra.
